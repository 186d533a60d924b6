package com.example.lookupagent.tool.sql;

import static com.example.lookupagent.tool.sql.DeclaredToolFixture.CUSTOMER;
import static com.example.lookupagent.tool.sql.DeclaredToolFixture.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.security.AgentSecurityProperties;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.tool.Tool;
import com.example.lookupagent.tool.ToolExecutor;
import com.example.lookupagent.tool.declared.ToolLoader;
import io.micrometer.observation.ObservationRegistry;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.mock.env.MockEnvironment;
import tools.jackson.databind.JsonNode;

/** Time zones, and values that a column cannot hold, on every database. */
abstract class ColumnTypeScenarios extends ServiceTest {
    /** The table {@code events} has one row, with the id 1 and {@code happened_at} 2026-10-14T17:30Z. */
    abstract JdbcTemplate getJdbcTemplate();

    /** Declares a public list with one optional parameter, {@code :p}. */
    Tool<?> declareList(String sql, String columns, String parameterType, String timeZone) {
        var environment = new MockEnvironment();
        Map.of(
                        "description",
                        "Rows.",
                        "sql",
                        sql,
                        "columns",
                        columns,
                        "public",
                        "true",
                        "parameters[0].name",
                        "p",
                        "parameters[0].description",
                        "P",
                        "parameters[0].type",
                        parameterType)
                .forEach((key, value) -> environment.setProperty("agent.tools.t." + key, value));
        var queries = new Queries(
                getJdbcTemplate(),
                Clock.system(ZoneId.of(timeZone)),
                new AgentSecurityProperties("sub", "", List.of()));
        return new ToolLoader(environment, List.of())
                .loadTools(
                        List.of(new SqlRowSourceFactory(queries)),
                        new ToolExecutor(new SimpleAsyncTaskExecutor(), ObservationRegistry.NOOP))
                .getFirst();
    }

    static List<String> findIds(Tool<?> tool, String value) {
        JsonNode result = json(run(tool, "{'p':'" + value + "'}", CUSTOMER));
        assertThat(result.has("found")).as("the lookup succeeded").isTrue();
        return result.findValuesAsString("id");
    }

    @ParameterizedTest
    @CsvSource({
        "Asia/Shanghai, 2026-10-15",
        "+08:00, 2026-10-15",
        "+06:30, 2026-10-15",
        "Asia/Kolkata, 2026-10-14",
        "-08:00, 2026-10-14",
        "UTC, 2026-10-14"
    })
    void takesAnInstantsDayInTheServicesTimeZone(String timeZone, String day) {
        Tool<?> tool =
                declareList("select id from events where cast(happened_at as date) = :p", "id", "date", timeZone);

        assertThat(findIds(tool, day)).containsExactly("1");
        assertThat(findIds(tool, day.equals("2026-10-15") ? "2026-10-14" : "2026-10-15"))
                .isEmpty();
    }
}
