package com.example.lookupagent.tool.sql;

import static com.example.lookupagent.tool.sql.DeclaredToolFixture.CUSTOMER;
import static com.example.lookupagent.tool.sql.DeclaredToolFixture.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.tool.Tool;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;

class PostgresColumnTypesTest extends ColumnTypeScenarios {
    @BeforeAll
    static void createTables() {
        database.run("""
                create type event_kind as enum ('sale', 'refund');
                create table events (id int, happened_at timestamptz, kind event_kind, note text);
                insert into events values (1, '2026-10-14 17:30Z', 'sale', 'gift')""");
    }

    @Override
    JdbcTemplate getJdbcTemplate() {
        return service().context().getBean(JdbcTemplate.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kind = :p                    | sale | true
            kind = :p                    | lost | false
            kind = coalesce(:p, kind)    | lost | false
            kind = :p or note = :p       | gift | true
            kind = :p or happened_at = :p | soon | false
            """)
    void matchesNoRowWithAValueThatTheServerCannotConvert(String condition, String value, boolean isFound) {
        assertThat(findIds(declareList("select id from events where " + condition, "id", "text", "UTC"), value))
                .hasSize(isFound ? 1 : 0);
    }

    @Test
    void failsIfAStoredValueCannotBeConverted() {
        Tool<?> tool = declareList("select id from events where cast(note as int) = :p", "id", "text", "UTC");

        assertThat(run(tool, "{'p':'1'}", CUSTOMER)).contains("lookup_unavailable");
    }
}
