package com.example.lookupagent.extension.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.extension.http.StubApi.Reply;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.tool.ToolExecutor;
import com.example.lookupagent.tool.ToolRegistry;
import com.example.lookupagent.tool.ValidatedToolCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Runs the recipes of docs/http.md against stubs of each API's documented responses. */
class HttpRecipesTest extends ServiceTest {
    private static final StubApi api = new StubApi();
    private static RunningService service;

    @BeforeAll
    static void startService(@TempDir Path directory) throws IOException {
        String recipes = Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(Path.of("docs/http.md")))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining("---\n"));
        Path file = Files.writeString(directory.resolve("recipes.yaml"), recipes);
        database.run(
                "create table tracked_orders as select 'B-1042' as id, 'shipped' as status, 'SF12345678' as tracking_number, '7' as customer_id");
        service = start(
                "spring.config.additional-location=classpath:fixture.yaml," + file.toUri(),
                "WOO_URL=" + api.getUrl(),
                "WOO_KEY=Basic abc",
                "SHOPIFY_URL=" + api.getUrl(),
                "SHOPIFY_CLIENT_ID=id",
                "SHOPIFY_CLIENT_SECRET=secret",
                "CARRIER_URL=" + api.getUrl(),
                "CARRIER_KEY=key");
    }

    @AfterAll
    static void stopAll() {
        service.close();
        api.close();
    }

    @BeforeEach
    void resetApi() {
        api.reset();
    }

    private static JsonNode callTool(String tool, String arguments, String customer) {
        ValidatedToolCall call = service.context()
                .getBean(ToolRegistry.class)
                .validate(tool, json(arguments), new Caller(customer, customer, Set.of()));
        return service.context()
                .getBean(ToolExecutor.class)
                .start(call, Duration.ofSeconds(20))
                .join()
                .result();
    }

    @Test
    void readsWooCommerceOrders() {
        String order =
                "{'id':727,'status':'processing','currency':'USD','total':'29.35','customer_id':7,'date_created':'2027-01-09T16:28:02',"
                        + "'billing':{'email':'a@example.com'},'line_items':[{'id':315,'name':'Mug','quantity':2}]}";
        api.stub("/wp-json/wc/v3/orders/727", Reply.of(200, order));
        api.stub("/wp-json/wc/v3/orders?customer=7&status=processing&per_page=11", Reply.of(200, "[" + order + "]"));

        assertThat(callTool("woo_order", "{'order_number':'727'}", "7"))
                .isEqualTo(
                        json(
                                "{'found':true,'order_number':'727','status':'processing','total':'29.35','currency':'USD','items':[{'name':'Mug','quantity':2}]}"));
        assertThat(callTool("woo_order", "{'order_number':'727'}", "8")
                        .path("found")
                        .booleanValue())
                .isFalse();
        assertThat(callTool("woo_orders", "{'status':'processing'}", "7")
                        .at("/rows/0/id")
                        .intValue())
                .isEqualTo(727);
    }

    @Test
    void readsShopifyOrdersWithOneTokenUntilItIsRejected() {
        api.stub(
                "/admin/oauth",
                Reply.of(200, "{'access_token':'first','scope':'read_orders','expires_in':86399}"),
                Reply.of(200, "{'access_token':'second','scope':'read_orders','expires_in':86399}"));
        Reply orders = Reply.of(
                200,
                "{'data':{'orders':{'pageInfo':{'hasNextPage':false},'nodes':[{'name':'#1001','displayFulfillmentStatus':'FULFILLED',"
                        + "'customer':{'legacyResourceId':'7'},'fulfillments':[{'trackingInfo':[{'number':'1Z9'}]}]},{'name':'#1002','customer':null}]}}}");
        api.stub("/admin/api", orders, orders, Reply.of(401, "{'errors':'Invalid API key or access token'}"), orders);

        List<JsonNode> results = Stream.of("7", "8", "7", "7")
                .map(customer -> callTool("shopify_orders", "{}", customer))
                .toList();

        assertThat(results.getFirst().path("rows"))
                .containsExactly(json("{'name':'#1001','status':'FULFILLED','tracking_numbers':['1Z9']}"));
        assertThat(results)
                .extracting(result -> result.path("found").asString("failed"))
                .containsExactly("true", "false", "failed", "true");
        assertThat(api.requests)
                .extracting(request -> request.headers().getFirst("X-Shopify-Access-Token"))
                .containsExactly(null, "first", "first", "first", null, "second");
        assertThat(api.requests.getFirst().body()).contains("grant_type=client_credentials", "client_secret=secret");
    }

    @Test
    void includesHttpTrackingInASqlOrder() {
        api.stub(
                "/trackings/SF12345678",
                Reply.of(200, "{'checkpoints':[{'message':'Picked up'},{'message':'Out for delivery'}]}"));

        assertThat(callTool("tracked_order", "{'order_id':'B-1042'}", "8")
                        .path("found")
                        .booleanValue())
                .isFalse();
        assertThat(api.requests).isEmpty();
        assertThat(callTool("tracked_order", "{'order_id':'B-1042'}", "7").path("parcel"))
                .isEqualTo(json("{'found':true,'number':'SF12345678','last_scan':'Out for delivery'}"));
    }
}
