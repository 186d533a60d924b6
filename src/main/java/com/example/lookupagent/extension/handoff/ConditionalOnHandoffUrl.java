package com.example.lookupagent.extension.handoff;

import com.example.lookupagent.text.Folding;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches if {@code agent.handoff.url} is not blank. Spring's {@code @ConditionalOnProperty} also matches an empty value. */
@Retention(RetentionPolicy.RUNTIME)
@Conditional(ConditionalOnHandoffUrl.HasUrl.class)
@interface ConditionalOnHandoffUrl {
    final class HasUrl implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return !Folding.isBlank(context.getEnvironment().getProperty("agent.handoff.url", ""));
        }
    }
}
