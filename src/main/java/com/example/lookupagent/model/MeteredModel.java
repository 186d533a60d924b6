package com.example.lookupagent.model;

import com.example.lookupagent.error.ErrorCode;
import io.micrometer.common.KeyValues;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.SenderContext;
import java.math.BigDecimal;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Records each request on its receipt, as a span and as metrics, following OpenTelemetry's GenAI conventions. */
final class MeteredModel extends Model.Decorator {
    static final String DURATION = "gen_ai.client.operation.duration";

    /** The estimated input and reasoning of an aborted request. Without it, a client could disconnect to avoid its budget. */
    private static final int UNREPORTED_TOKENS = 2000;

    private static final Usage ONE_CALL = new Usage(1, 0, 0, 0, 0);

    private final ObservationRegistry observations;
    private final MeterRegistry meters;
    private final Tags tags;
    private final @Nullable TokenPrices prices;

    MeteredModel(Model inner, ObservationRegistry observations, MeterRegistry meters, PriceProperties priceProperties) {
        super(inner);
        this.prices = priceProperties.findPrices(endpoint().model()).orElse(null);
        this.observations = observations;
        this.meters = meters;
        tags = Tags.of(
                "gen_ai.operation.name", endpoint().operation(),
                "gen_ai.provider.name", endpoint().provider(),
                "gen_ai.request.model", endpoint().model());
    }

    /** Converts every exception of the inner model to a {@link ModelFailure}. */
    @Override
    public Reply send(Prompt prompt, Deadline deadline, @Nullable Consumer<String> reader) {
        if (deadline.hasEnded()) {
            // Nothing is sent, so nothing is counted or charged.
            throw new ModelFailure(ErrorCode.MODEL_TIMEOUT, ModelFailure.Kind.OTHER);
        }
        Observation span = Observation.createNotStarted(DURATION, MeteredModel::createClientContext, observations)
                .contextualName(endpoint().operation() + " " + endpoint().model())
                .lowCardinalityKeyValues(KeyValues.of(tags, Tag::getKey, Tag::getValue))
                .start();
        var characters = new AtomicInteger();
        Consumer<String> counting = reader == null ? null : reader.andThen(text -> characters.addAndGet(text.length()));
        try {
            Reply reply = inner.send(prompt, deadline, counting);
            Usage call = recordCall(reply.receipt(), span);
            return reply.with(reply.receipt().plus(Receipt.of(call, 0)));
        } catch (RuntimeException | Error e) {
            ModelFailure failure = ModelFailure.of(e, Receipt.NONE);
            Usage call = recordCall(failure.receipt(), span);
            if (!deadline.isCancelled()) {
                span.lowCardinalityKeyValue("error.type", failure.code().label())
                        .error(failure);
            }
            // A rejected request is free. An aborted one is billed, but reports no usage.
            boolean wasAborted = failure.code() == ErrorCode.MODEL_TIMEOUT || characters.get() > 0;
            long estimate = wasAborted && failure.receipt().tokens() == 0 ? UNREPORTED_TOKENS + characters.get() : 0;
            throw ModelFailure.of(failure, Receipt.of(call, estimate));
        } finally {
            span.stop();
        }
    }

    /** Returns the usage to add to {@code receipt}: one call, and its cost. */
    private Usage recordCall(Receipt receipt, Observation span) {
        receipt.responseIds().forEach(id -> span.highCardinalityKeyValue("gen_ai.response.id", id));
        if (receipt.tokens() > 0) {
            recordTokens("input", receipt.usage().inputTokens(), span);
            recordTokens("output", receipt.usage().outputTokens(), span);
        }
        if (receipt.usage().cacheWriteTokens() > 0) {
            recordTokens("cache_write", receipt.usage().cacheWriteTokens(), span);
        }
        if (prices == null) {
            return ONE_CALL;
        }
        BigDecimal cost = prices.calculateCost(receipt.usage());
        meters.counter("agent.model.cost.usd", tags).increment(cost.doubleValue());
        return ONE_CALL.withCost(cost);
    }

    private void recordTokens(String type, long tokens, Observation span) {
        span.highCardinalityKeyValue("gen_ai.usage." + type + "_tokens", Long.toString(tokens));
        meters.summary("gen_ai.client.token.usage", tags.and("gen_ai.token.type", type))
                .record((double) tokens);
    }

    /** Makes the span's kind CLIENT, and sends the provider no trace header. */
    private static SenderContext<Object> createClientContext() {
        var context = new SenderContext<Object>((carrier, name, value) -> {}, Kind.CLIENT);
        context.setCarrier(new Object());
        return context;
    }
}
