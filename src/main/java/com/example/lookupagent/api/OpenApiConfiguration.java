package com.example.lookupagent.api;

import static com.example.lookupagent.error.ErrorCode.INTERNAL_ERROR;
import static com.example.lookupagent.error.ErrorCode.INVALID_REQUEST;
import static com.example.lookupagent.error.ErrorCode.ISSUER_UNAVAILABLE;
import static com.example.lookupagent.error.ErrorCode.OVERLOADED;
import static com.example.lookupagent.error.ErrorCode.RATE_LIMITED;
import static com.example.lookupagent.error.ErrorCode.REQUEST_TOO_LARGE;
import static com.example.lookupagent.error.ErrorCode.UNAUTHENTICATED;
import static java.util.Objects.requireNonNull;

import com.example.lookupagent.conversation.ConversationProperties;
import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.limits.LimitProperties;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.Tool;
import com.example.lookupagent.tool.ToolRegistry;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.core.jackson.ModelResolver;
import io.swagger.v3.core.util.ObjectMapperFactory;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.headers.Header;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import tools.jackson.databind.PropertyNamingStrategies;

/** Adds what springdoc cannot derive from the controllers: the tools, the stream's events, the problems and the bearer scheme. */
@Configuration(proxyBeanMethods = false)
class OpenApiConfiguration {
    private static final String EVENTS = """
            Server-sent events. Each one's data is one line of JSON.

            - `lookup`: a Lookup, as soon as it is known.
            - `delta`: `{"text": "..."}`. The deltas since the last `reset`, joined, are the answer.
            - `reset`: `{}`. The text so far was not the answer.
            - `answer`: an Answer. Last event.
            - `error`: a Problem. Last event.
            """;
    private static final Set<ErrorCode> COMMON_ERROR_CODES = Set.of(
            INVALID_REQUEST,
            UNAUTHENTICATED,
            REQUEST_TOO_LARGE,
            RATE_LIMITED,
            INTERNAL_ERROR,
            OVERLOADED,
            ISSUER_UNAVAILABLE);

    static {
        SpringDocUtils.getConfig().replaceWithClass(Lookup.class, LookupSchema.class);
    }

    /** Swagger introspects classes with its own JSON mapper, which needs the API's naming strategy. */
    @Bean
    ModelResolver snakeCaseModelResolver() {
        var mapper = ObjectMapperFactory.createJson31().rebuild();
        mapper.propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
        return new ModelResolver(mapper.build()).openapi31(true);
    }

    @Bean
    OpenAPI openApi(
            @Value("${spring.application.name}") String name,
            ToolRegistry toolRegistry,
            LimitProperties limits,
            ConversationProperties conversationProperties) {
        String text = """
                Ask in Chinese or English, with or without an id. `lookups` is the authority, and `answer` is its wording.

                A question has at most %d characters, and a caller may ask %d a minute. A conversation holds %d questions. Its \
                token lasts %d minutes from the latest answer, and works only for the same caller with the same scopes.

                ## Tools

                The model picks among those that the caller's scopes allow.

                """.formatted(
                        limits.questionLength(),
                        limits.questionsPerMinute(),
                        conversationProperties.maxQuestions(),
                        conversationProperties.ttl().toMinutes());
        String tools = toolRegistry.getTools().stream()
                .map(OpenApiConfiguration::describeTool)
                .collect(Collectors.joining("\n"));
        var bearer = new SecurityScheme().type(SecurityScheme.Type.HTTP).scheme("bearer");
        return new OpenAPI()
                .info(new Info().title(name).version("1").description(text + tools))
                .schemaRequirement("bearer", bearer.bearerFormat("JWT"))
                .addSecurityItem(new SecurityRequirement().addList("bearer"));
    }

    @Bean
    OpenApiCustomizer schemaAndEventCustomizer() {
        return api -> {
            ModelConverters.getInstance(true).readAll(Problem.class).forEach(api.getComponents()::addSchemas);
            Schema<?> problem = api.getComponents().getSchemas().get("Problem");
            requireNonNull(problem).getProperties().remove("properties"); // ProblemDetail's map of further fields.
            Operation answerOperation =
                    requireNonNull(api.getPaths().get("/v1/answers")).getPost();
            Content answer =
                    requireNonNull(answerOperation.getResponses().get("200")).getContent();
            answer.addMediaType("text/event-stream", new MediaType().schema(new StringSchema().description(EVENTS)));
        };
    }

    @Bean
    OperationCustomizer problemResponseCustomizer() {
        return (operation, method) -> {
            ErrorCodes endpointCodes = method.getMethodAnnotation(ErrorCodes.class);
            Stream.concat(
                            COMMON_ERROR_CODES.stream(),
                            Stream.of(endpointCodes == null ? ErrorCode.values() : endpointCodes.value()))
                    .sorted()
                    .distinct()
                    .collect(Collectors.groupingBy(ErrorCode::status))
                    .forEach((status, codes) ->
                            operation.getResponses().put("" + status, createErrorResponse(status, codes)));
            return operation;
        };
    }

    private static String describeTool(Tool<?> tool) {
        String arguments = String.join(", ", tool.arguments().getFieldNames());
        String scopes = String.join("`, `", tool.facts().scopes());
        String fields = String.join("`, `", tool.facts().fields());
        return "- `%s(%s)`: %s".formatted(tool.name(), arguments, tool.description())
                + (scopes.isEmpty() ? "" : " Scopes: `" + scopes + "`.")
                + (fields.isEmpty() ? "" : " A record has `" + fields + "`.");
    }

    private static ApiResponse createErrorResponse(int status, List<ErrorCode> codes) {
        var example = new Problem(new ProblemException(codes.getFirst()), null);
        var body = new MediaType().schema(new Schema<>().$ref("Problem")).example(Json.toJavaObject(example));
        var retryAfter =
                new Header().description("Seconds to wait, if waiting helps.").schema(new IntegerSchema());
        return new ApiResponse()
                .description(codes.stream()
                        .map(code -> "- `" + code.label() + "`: " + code.detail())
                        .collect(Collectors.joining("\n")))
                .content(new Content().addMediaType("application/problem+json", body))
                .headers(status == 429 || status == 503 ? Map.of("Retry-After", retryAfter) : null);
    }
}
