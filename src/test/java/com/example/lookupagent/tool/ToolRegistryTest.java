package com.example.lookupagent.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.support.LookupLocker;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.text.StrictSchema;
import io.micrometer.observation.ObservationRegistry;
import jakarta.validation.constraints.Pattern;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

class ToolRegistryTest {
    private static final ToolExecutor EXECUTOR =
            new ToolExecutor(new SimpleAsyncTaskExecutor(), ObservationRegistry.NOOP);
    private static final Caller READER = new Caller("reader", null, Set.of("lockers:read"));

    /** A tool that prefetches every word of the question. */
    static final class EchoTool extends Tool<EchoTool.Word> {
        record Word(@Pattern(regexp = "[a-z]+") String word) {}

        EchoTool(String name) {
            super(name, "Echoes.", Word.class);
        }

        @Override
        public boolean isOfferedTo(Caller caller) {
            return caller.has("lockers:read");
        }

        @Override
        public Result run(Word arguments, Caller caller) {
            return new Result(true, Map.of("echo", arguments.word().repeat(1000)));
        }

        @Override
        public List<Word> named(String question) {
            return Stream.of(question.split(" ", -1)).map(Word::new).toList();
        }
    }

    private static final ToolRegistry REGISTRY =
            createRegistry(Set.of("lookup_locker"), new LookupLocker(), new EchoTool("echo"));

    private static ToolRegistry createRegistry(Set<String> async, Tool<?>... tools) {
        return new ToolRegistry(List.of(tools), async);
    }

    private static Lookup runLookup(String arguments) {
        return runLookup("lookup_locker", arguments);
    }

    private static Lookup runLookup(String tool, String arguments) {
        return EXECUTOR.start(REGISTRY.validate(tool, Json.parse(arguments), READER), Duration.ofMinutes(1))
                .join();
    }

    @Test
    void derivesAStrictSchemaFromTheRecord() {
        assertThat(REGISTRY.getOfferedTools(READER))
                .extracting(ToolSpec::name)
                .containsExactly("echo", "lookup_locker");
        assertThat(REGISTRY.getOfferedTools(new Caller("other", null, Set.of())))
                .isEmpty();
        assertThat(Json.write(REGISTRY.getOfferedTools(READER).get(1).parameters())
                        .replace('"', '\''))
                .isEqualTo(
                        "{'type':'object','properties':{'locker_number':{'type':'integer','minimum':1},'site':{'type':['string','null']}},"
                                + "'required':['locker_number','site'],'additionalProperties':false}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[]",
                "{}",
                "{'locker_number':1",
                "{'locker_number':0,'site':null}",
                "{'locker_number':null,'site':null}",
                "{'locker_number':'1','site':null}",
                "{'locker_number':1.5,'site':null}",
                "{'locker_number':1,'site':7}",
                "{'locker_number':1,'site':null,'customer_id':'x'}",
                "{'locker_number':1,'site':null}{}",
                "{'locker_number':1,'locker_number':2,'site':null}",
                "{'locker_number':99999999999,'site':null}",
                "{'locker_number':1e9999999999,'site':null}"
            })
    void rejectsArgumentsThatViolateSchema(String arguments) {
        assertThatThrownBy(() -> runLookup(arguments.replace('\'', '"')))
                .hasMessageMatching(
                        "The arguments do not match the schema of lookup_locker. Check .*(locker_number|site).*");
    }

    @Property(seed = "4", tries = 200)
    void passesAnyStringToToolUnchanged(@ForAll String site) {
        assertThat(runLookup(Json.write(Map.of("locker_number", 1, "site", site)))
                        .result()
                        .path("holder")
                        .asString())
                .isEqualTo("Holder 1 at " + site);
    }

    @Property(seed = "5", tries = 200)
    void rejectsTruncatedArguments(@ForAll @IntRange(max = 29) int length) {
        assertThatThrownBy(() -> runLookup("{\"locker_number\":1,\"site\":\"x\"}".substring(0, length)))
                .isInstanceOf(ProblemException.class);
    }

    @Test
    void validatesAndAuthorizesPrefetchCalls() {
        assertThat(REGISTRY.findNamedCalls("a B c", READER))
                .extracting(call -> call.arguments().path("word").asString())
                .containsExactly("a", "c");
        assertThat(REGISTRY.findNamedCalls("a", new Caller("other", null, Set.of())))
                .isEmpty();
    }

    @Test
    void checksAllowlistAndCallerBeforeArguments() {
        assertThatThrownBy(() -> runLookup("refund", "{}")).hasMessage(ErrorCode.TOOL_NOT_ALLOWED.detail());
        assertThatThrownBy(() -> REGISTRY.validate("echo", Json.createObject(), new Caller("other", null, Set.of())))
                .hasMessage(ErrorCode.TOOL_NOT_ALLOWED.detail());
    }

    @Test
    void failsALookupWhoseResultIsTooLarge() {
        assertThat(runLookup("echo", "{\"word\":\"" + "a".repeat(32) + "\"}").getOutcomeLabel())
                .isEqualTo("found");
        assertThat(runLookup("echo", "{\"word\":\"" + "a".repeat(33) + "\"}").getOutcomeLabel())
                .isEqualTo("failed");
    }

    @Test
    void timesOutLookupWhileSlowClientBlocksAnother() {
        ValidatedToolCall slowCall =
                REGISTRY.validate("lookup_locker", Json.createObject().put("locker_number", 99), READER);
        var clientPermit = new Semaphore(0);
        var sent = EXECUTOR.start(slowCall, Duration.ofMillis(300)).thenRun(clientPermit::acquireUninterruptibly);
        try {
            assertThat(EXECUTOR.start(slowCall, Duration.ofMillis(400)).thenApply(Lookup::getOutcomeLabel))
                    .succeedsWithin(Duration.ofSeconds(20))
                    .isEqualTo("failed");
        } finally {
            clientPermit.release();
            sent.join();
            LookupLocker.SLOW_LOOKUP_PERMITS.release(2);
        }
    }

    @Test
    void derivesValidStrictSchemaForEmptyRecord() {
        record NoArguments() {}

        assertThat(new StrictSchema<>(NoArguments.class).getJsonSchema())
                .isEqualTo(Map.of(
                        "type",
                        "object",
                        "properties",
                        Map.of(),
                        "required",
                        List.of(),
                        "additionalProperties",
                        false));
    }

    @Test
    void rejectsDuplicateInvalidOrUnknownToolName() {
        assertThatThrownBy(() -> createRegistry(Set.of(), new EchoTool("echo"), new EchoTool("echo")))
                .hasMessage("Two tools are named echo");
        assertThatThrownBy(() -> createRegistry(Set.of(), new EchoTool("an echo")))
                .hasMessageContaining("an echo");
        assertThatThrownBy(() -> createRegistry(Set.of("ehco"), new EchoTool("echo")))
                .hasMessageContaining("agent.tools.async");
    }

    record PatternArguments(
            @jakarta.validation.constraints.Pattern(regexp = "(?i)a\\d++")
            String code) {}

    @Test
    void treatsMissingArgumentAsNullAndEnforcesUnpublishedPattern() {
        var schema = new StrictSchema<>(PatternArguments.class);

        assertThat(runLookup("{\"locker_number\":1}")).isEqualTo(runLookup("{\"locker_number\":1,\"site\":null}"));
        assertThat(Json.write(schema.getJsonSchema())).doesNotContain("pattern");
        assertThatThrownBy(() -> schema.parse(Json.createObject().put("code", "b1")))
                .hasMessage("Check code.");
    }
}
