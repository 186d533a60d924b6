package com.example.lookupagent.api;

import static com.example.lookupagent.support.LookupLocker.locker;
import static com.example.lookupagent.support.StubResponse.textResponse;
import static com.example.lookupagent.support.StubResponse.toolCallResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.answer.Answer;
import com.example.lookupagent.answer.AnswerHook;
import com.example.lookupagent.answer.AnswerService;
import com.example.lookupagent.answer.Question;
import com.example.lookupagent.answer.QuestionState;
import com.example.lookupagent.security.CallerResolver;
import com.example.lookupagent.support.Response;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.support.ServiceTest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Profile;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter;
import tools.jackson.databind.json.JsonMapper;

/** Verifies that standard Spring features behave as documented when a team adds them to the service. */
@ExtendWith(OutputCaptureExtension.class)
class SpringIntegrationTest extends ServiceTest {
    private static final RunningService service =
            start(List.of(TeamConfiguration.class, TeamController.class), "spring.profiles.active=team");

    @Profile("team")
    @EnableMethodSecurity
    static class TeamConfiguration {
        @Bean
        static BeanFactoryPostProcessor securedControllerRegistrar() {
            return beans -> {
                var registry = (BeanDefinitionRegistry) beans;
                registry.removeBeanDefinition("answerController");
                registry.registerBeanDefinition(
                        "answerController", new RootBeanDefinition(SecuredAnswerController.class));
            };
        }

        @Bean
        AnswerHook paymentHook() {
            return new AnswerHook() {
                @Override
                public void admit(QuestionState state) {
                    if (state.caller.id().equals("debtor")) {
                        throw new ResponseStatusException(HttpStatus.PAYMENT_REQUIRED, "Renew your plan.");
                    }
                }
            };
        }
    }

    /** Simulates a team adding {@code @PreAuthorize} to its copy of the controller. */
    static class SecuredAnswerController extends AnswerController {
        SecuredAnswerController(
                AnswerService answerService,
                CallerResolver callerResolver,
                ApiExceptionHandler exceptionHandler,
                JsonMapper jsonMapper,
                AsyncTaskExecutor executor) {
            super(answerService, callerResolver, exceptionHandler, jsonMapper, executor);
        }

        @Override
        @PreAuthorize("hasAuthority('SCOPE_assistant')")
        public DeferredResult<ResponseEntity<Answer>> answer(Question question) {
            return super.answer(question);
        }

        @Override
        @PreAuthorize("hasAuthority('SCOPE_assistant')")
        public CompletableFuture<ResponseEntity<ResponseBodyEmitter>> streamAnswer(Question question) {
            return super.streamAnswer(question);
        }
    }

    @ResponseStatus(HttpStatus.CONFLICT)
    static class AlreadyReturnedException extends RuntimeException {
        AlreadyReturnedException() {
            super("SECRET");
        }
    }

    @Profile("team")
    @RestController
    static class TeamController {
        @GetMapping("/team/{status}")
        void fail(@PathVariable int status) {
            throw status == 409
                    ? new AlreadyReturnedException()
                    : new ResponseStatusException(HttpStatus.valueOf(status));
        }
    }

    @AfterAll
    static void stopService() {
        service.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void appliesPreAuthorizeToTheAnswerEndpoint(boolean streaming) {
        model.enqueue(textResponse("Hello."));

        caller(service, "ada", "").streaming(streaming).ask("?").assertProblem(403, "forbidden");
        caller(service, "ada", "assistant").streaming(streaming).ask("?").assertAnswered();
    }

    @ParameterizedTest
    @CsvSource({"409, invalid_request", "404, invalid_request", "429, rate_limited", "503, internal_error"})
    void preservesStatusOfControllerException(int status, String code) {
        caller(service, "ada", "").get("/team/" + status).assertProblem(status, code);
    }

    @Test
    void preservesStatusAndReasonOfHookException() {
        Response response = caller(service, "debtor", "assistant").ask("?").assertProblem(402, "invalid_request");

        assertThat(response.text("/detail")).isEqualTo("Renew your plan.");
    }

    @Test
    void logsToolExceptionWithStackFramesAndWithoutMessage(CapturedOutput log) {
        model.enqueue(toolCallResponse(locker(13)));

        caller(service, "ada", "assistant lockers:read").ask("?").assertProblem(503, "lookup_unavailable");

        await().untilAsserted(() -> assertThat(getOutput(log)).contains("IllegalStateException", "LookupLocker.run("));
        assertThat(getOutput(log)).doesNotContain("ROW-SECRET");
    }
}
