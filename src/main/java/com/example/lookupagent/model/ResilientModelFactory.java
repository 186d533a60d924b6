package com.example.lookupagent.model;

import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.retry.RetryRegistry;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.observation.ObservationRegistry;
import java.util.Set;
import java.util.function.Predicate;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

/** Wraps a model in its metrics, its circuit breaker and its retry, from the inside out. */
@Component
public class ResilientModelFactory {
    /** The {@code @Qualifier} of the primary model with all three decorators. */
    public static final String MODEL = "resilientModel";

    /** The resilience4j instance that configures the retry and every circuit breaker. */
    private static final String INSTANCE = "model";

    /** The retry for a follow-up whose previous response is not found. Azure can take seconds to store a response. */
    public static final String FOLLOW_UP_INSTANCE = "follow-up";

    private final RetryRegistry retries;
    private final CircuitBreakerRegistry circuitBreakers;
    private final ObservationRegistry observations;
    private final MeterRegistry meters;
    private final PriceProperties prices;

    public ResilientModelFactory(
            RetryRegistry retries,
            CircuitBreakerRegistry circuitBreakers,
            ObservationRegistry observations,
            MeterRegistry meters,
            PriceProperties prices) {
        this.retries = retries;
        this.circuitBreakers = circuitBreakers;
        this.observations = observations;
        this.meters = meters;
        this.prices = prices;
    }

    @Bean(name = MODEL, defaultCandidate = false)
    Model resilientModel(Model primary) {
        return decorate(primary, INSTANCE);
    }

    /** Decorates a model behind another API. It gets its own circuit breaker, with the same configuration. */
    public Model decorate(Model model) {
        return decorate(model, INSTANCE + "-" + model.endpoint().api());
    }

    private Model decorate(Model model, String circuitBreakerName) {
        var config = circuitBreakers.circuitBreaker(INSTANCE).getCircuitBreakerConfig();
        Model metered = new MeteredModel(model, observations, meters, prices);
        Model guarded = new CircuitBreakerModel(metered, circuitBreakers.circuitBreaker(circuitBreakerName, config));
        Model retrying = new RetryingModel(guarded, retries.retry(INSTANCE), ModelFailure.Kind.TRANSIENT, _ -> true);
        // Within a question, the loop can resend the tool outputs instead of waiting.
        Predicate<Prompt> isFollowUp =
                prompt -> prompt.previous() != null && prompt.findLastReply().isEmpty();
        return new RetryingModel(retrying, retries.retry(FOLLOW_UP_INSTANCE), ModelFailure.Kind.CHAIN_LOST, isFollowUp);
    }

    /** The GenAI conventions omit error.type on success, but Prometheus requires the same labels on every series. */
    @Bean
    static MeterFilter errorTypeMeterFilter() {
        Set<String> meterNames = Set.of(MeteredModel.DURATION, "agent.answers");
        return new MeterFilter() {
            @Override
            public Meter.Id map(Meter.Id id) {
                boolean lacksLabel = meterNames.contains(id.getName()) && id.getTag("error.type") == null;
                return lacksLabel ? id.withTag(Tag.of("error.type", "none")) : id;
            }
        };
    }
}
