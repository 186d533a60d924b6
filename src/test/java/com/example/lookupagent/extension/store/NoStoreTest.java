package com.example.lookupagent.extension.store;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.ServiceTest;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NoStoreTest extends ServiceTest {
    private final Client customer = customer(service());

    @Test
    void rejectsCallerErasureWithoutStore() {
        customer.forgetCaller("{}").assertProblem(503, "store_unavailable");
        customer.forgetCaller("{'caller':'someone'}").assertProblem(403, "forbidden");
        Stream.of("{'caller':null}", "{'caller':' '}", "{'caller':7}", "{'subject':'x'}")
                .forEach(body -> customer.forgetCaller(body).assertProblem(400, "invalid_request"));
    }
}
