package com.example.lookupagent.api;

import com.example.lookupagent.answer.AnswerFailedException;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.model.Usage;
import com.example.lookupagent.tool.Lookup;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import io.swagger.v3.oas.annotations.media.Schema;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ProblemDetail;

/** The body of an error response or error event. It has no {@code instance}, which would repeat the request's path. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties("instance")
@JsonPropertyOrder({"type", "title", "status", "code", "detail"})
@Schema(requiredProperties = {"type", "title", "status", "code", "detail"})
final class Problem extends ProblemDetail {
    @Schema(description = "Decide by this. The wording of `detail` may change.")
    public final ErrorCode code;

    @Schema(description = "With `response_incomplete`.", example = "max_output_tokens")
    public final @Nullable String reason;

    @Schema(description = "Seconds to wait, as in the Retry-After header, which a stream cannot send.")
    public final @Nullable Long retryAfter;

    public final @Nullable String traceId;
    public final @Nullable Usage usage;

    @Schema(description = "The lookups made before the failure. Never with a 422.")
    public final @Nullable List<Lookup> lookups;

    Problem(ProblemException problem, @Nullable String traceId) {
        super(problem.status());
        setType(URI.create("about:blank"));
        setDetail(problem.detail());
        this.code = problem.code();
        this.reason = problem.reason();
        this.retryAfter = problem.retryAfterSeconds();
        this.traceId = traceId;
        this.usage = problem instanceof AnswerFailedException failure ? failure.getUsage() : null;
        this.lookups = problem instanceof AnswerFailedException failure
                ? failure.getDisclosableLookups().orElse(null)
                : null;
    }
}
