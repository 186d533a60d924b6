package com.example.lookupagent.extension.cli.eval;

import com.example.lookupagent.answer.AnswerFailedException;
import com.example.lookupagent.answer.AnswerService;
import com.example.lookupagent.answer.Question;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.security.CallerResolver;
import com.example.lookupagent.text.Json;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Lazy;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.oauth2.jwt.JwtClaimNames;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Asks this process's own {@link AnswerService}, as any caller. */
@Lazy
@Component
public class InProcessService {
    private final AnswerService answerService;
    private final CallerResolver callerResolver;
    private final EvalAuthenticator authenticator;

    InProcessService(AnswerService answerService, CallerResolver callerResolver, EvalAuthenticator authenticator) {
        this.answerService = answerService;
        this.callerResolver = callerResolver;
        this.authenticator = authenticator;
    }

    /** A case's caller is its own {@code as}, else {@code token}, else the file's {@code as}, else one with no records. */
    public AnswerClient.Factory createClientFactory(CaseFile caseFile, @Nullable String token) {
        Map<String, Object> fileClaims = Objects.requireNonNullElse(caseFile.as(), Map.of(JwtClaimNames.SUB, "eval"));
        return (caseName, caseClaims) -> {
            Authentication authentication = caseClaims == null && token != null
                    ? authenticator.authenticateToken(token)
                    : authenticator.authenticateClaims(caseName, Objects.requireNonNullElse(caseClaims, fileClaims));
            return question -> ask(question, authentication);
        };
    }

    /** Sets the security context as a request would, for method security on tools and hooks. */
    private JsonNode ask(Question question, Authentication authentication) {
        SecurityContextHolder.setContext(new SecurityContextImpl(authentication));
        try {
            return Json.MAPPER.valueToTree(answerService.answer(question, callerResolver.getCurrentCaller(), _ -> {}));
        } catch (ProblemException problem) {
            return toProblemBody(problem);
        } finally {
            SecurityContextHolder.clearContext();
        }
    }

    private static JsonNode toProblemBody(ProblemException problem) {
        ObjectNode body = Json.createObject()
                .put("code", problem.code().label())
                .put("detail", problem.detail())
                .put("retry_after", problem.retryAfterSeconds());
        if (problem instanceof AnswerFailedException failure) {
            body.set("usage", Json.MAPPER.valueToTree(failure.getUsage()));
            failure.getDisclosableLookups().ifPresent(lookups -> body.set("lookups", Json.MAPPER.valueToTree(lookups)));
        }
        return body;
    }
}
