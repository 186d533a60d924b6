package com.example.lookupagent.extension.routing;

import com.example.lookupagent.model.Receipt;
import com.example.lookupagent.model.Reply;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.text.LowerCaseEnum;
import java.util.List;

/**
 * The classification of a question. It passes through the model decorators as {@link Reply#raw}.
 *
 * @param confidence from 0 to 1
 */
record RoutingDecision(Route route, double confidence) {
    /** The choices that the Decisions API is offered. */
    enum Route implements LowerCaseEnum {
        LOOKUP,
        HOLD,
        ESCALATE
    }

    static RoutingDecision fromReply(Reply reply) {
        return Json.MAPPER.treeToValue(reply.raw(), RoutingDecision.class);
    }

    Reply toReply(String model) {
        return new Reply(route.label(), List.of(), model, null, Json.MAPPER.valueToTree(this), Receipt.NONE);
    }
}
