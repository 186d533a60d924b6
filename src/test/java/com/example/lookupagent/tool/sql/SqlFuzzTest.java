package com.example.lookupagent.tool.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.support.TextFuzzer;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SqlFuzzTest {
    private static final List<String> SEEDS = List.of(
            "select `a`, 'it''s' from t /* c */ join u on u.id = t.id where t.who = :customer and lower(shop) in (:tenant) limit 5;",
            "with x as (select * from t where (:p is null or cast(d as date) between :p and now()) limit 1) select case when id = :id then 1 end from x -- c\n",
            "select \"a\" from t where not :customer <> who and name like :p or n = -1.5e3 order by 1 offset 2");

    @Test
    void scansAnyText() {
        TextFuzzer.fuzzParser(SEEDS, sql -> {
            var text = new SqlText(sql);
            text.removeTerminator();
            text.findTrailingLimit();
            text.findLimitClauses();
            text.findComparedPlaceholders();
            assertThat(text.findEndOfSelectKeyword().orElse(0)).isBetween(0, sql.length());
            assertThat(text.findPlaceholderIndexes()).allMatch(index -> sql.charAt(index) == '?');
        });
    }

    @Test
    void rewritesAnyTextWithoutLosingAnIdentityParameter() {
        TextFuzzer.fuzzParser(SEEDS, sql -> {
            if (sql.contains(":{")) {
                return; // Spring's parser may reject this, before the rewriter is called.
            }
            String rewritten = MySqlComparisonRewriter.rewrite(sql, Set.of("customer", "tenant", "id", "p"), "sql");
            if (SqlText.maskMySql(sql).contains(":customer")) {
                assertThat(rewritten).contains(":customer");
            }
        });
    }

    @Test
    void rejectsComparisonsThatAreNestedTooDeeply() {
        String sql = "select 1 where " + ":p = (".repeat(30) + "a" + ")".repeat(30);

        assertThatThrownBy(() -> MySqlComparisonRewriter.rewrite(sql, Set.of("p"), "sql"))
                .hasMessageContaining("sql nests comparisons");
    }

    @Test
    void keepsTheTextAfterTwoMinusSigns() {
        assertThat(MySqlComparisonRewriter.rewrite("select 1 where n = 5--1 and visible", Set.of(), "sql"))
                .endsWith("and visible");
    }
}
