package com.example.lookupagent.tool.sql;

import static com.example.lookupagent.support.StubResponse.textResponse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.support.Client;
import com.example.lookupagent.support.Database;
import com.example.lookupagent.support.RunningService;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class PostgresShopTest extends ShopScenarios {

    @BeforeAll
    static void createTables() {
        database.run(SCHEMA_SQL);
    }

    @Override
    DeclaredToolFixture getFixture() {
        return new DeclaredToolFixture(service().context().getBean(JdbcTemplate.class), "");
    }

    @Override
    AutoCloseable lockTokens() throws SQLException {
        Connection connection = DriverManager.getConnection(Database.url(database.port()), "postgres", "");
        connection.setAutoCommit(false);
        connection.createStatement().execute("lock table tokens");
        return connection;
    }

    @Override
    int countBlockedQueries() {
        var jdbc = new JdbcTemplate(new DriverManagerDataSource(Database.url(database.port()), "postgres", ""));
        return jdbc.queryForObject(
                "select count(*) from pg_stat_activity where wait_event_type = 'Lock'", Integer.class);
    }

    @Test
    void rejectsQuestionBeforeModelCallWhenConnectionWaitTimesOut() {
        try (RunningService service =
                start("spring.datasource.hikari.maximum-pool-size=1", "agent.limits.lookup-timeout=3s")) {
            Query slowQuery = service.context()
                    .getBean(Queries.class)
                    .select(
                            "test",
                            "select 'x' as note from pg_sleep(case when :id = 'slow' then 4 end)",
                            List.of("note"))
                    .prepare("id");
            var runningQuery = CompletableFuture.runAsync(() -> slowQuery.list(Map.of("id", "slow"), MEMBER));
            await().until(() -> service.scrapeMetrics().matches("(?s).*hikaricp_connections_active\\S* 1.*"));

            customer(service).ask("T-1042").assertProblem(503, "overloaded");

            assertThat(model.requests).isEmpty();
            runningQuery.join();
        }
    }

    @Test
    void prefetchesCuedListDespiteShortNumberButNotWithId() {
        Client customer = customer(service("agent.tools.lookup-ticket.id.pattern=^(T-\\d{4}|\\d+)$"));
        model.enqueue(textResponse("Hello."), textResponse("Hello."));

        assertThat(customer.ask("my tickets from 70 days ago").assertAnswered().text("/lookups/0/tool"))
                .isEqualTo("list_tickets");
        assertThat(customer.ask("my tickets, such as 70000")
                        .assertAnswered()
                        .body()
                        .path("lookups"))
                .isEmpty();
    }
}
