package com.example.lookupagent.tool.sql;

import static com.example.lookupagent.tool.sql.DeclaredToolFixture.CUSTOMER;
import static com.example.lookupagent.tool.sql.DeclaredToolFixture.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.example.lookupagent.support.MariaDb;
import com.example.lookupagent.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class MariaDbColumnTypesTest extends ColumnTypeScenarios {
    private static MariaDb server;

    @BeforeAll
    static void createTables() throws Exception {
        server = new MariaDb(MariaDbColumnTypesTest.class);
        server.run("""
                set global time_zone = '+00:00';
                set time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES';
                create table events (id int, happened_at timestamp null);
                insert into events values (1, '2026-10-14 17:30:00');
                create table items (id int, code varchar(9), old_name varchar(40) charset utf8mb3, latin_name varchar(40) charset latin1, name varchar(40));
                insert into items values (58120, '7QX41', 'Kettle', 'Kettle', 'Kettle 🎁'), (73, '58120C', '水壶', 'Mug', 'Mug 🎂');
                create table deliveries (id int, due_on date, paid_at datetime);
                insert into deliveries values (1, '2031-03-09', '2026-00-17 08:00:00'), (2, '2031-04-00', '2026-10-17 08:00:00'), (3, '2031-02-30', '0000-00-00 00:00:00')""");
    }

    @AfterAll
    static void stopServer() throws IOException {
        if (server != null) {
            server.close();
        }
    }

    @Override
    JdbcTemplate getJdbcTemplate() {
        return server.getAdminClient();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id = :p or code = :p                      | 58120B |
            id = :p or code = :p                      | 58120C | 73
            id = :p or code = :p                      | 58120  | 58120
            old_name = :p                             | 🎁     |
            latin_name like :p                        | %水%   |
            latin_name like :p or old_name like :p    | %水%   | 73
            old_name like :p or name like :p          | %🎁%   | 58120
            lower(old_name) in (lower(:p), 'kettle')  | 🎁     | 58120
            """)
    void matchesOnlyTheColumnsThatCanHoldAValue(String condition, String value, String expectedId) {
        Tool<?> tool = declareList("select id from items where " + condition, "id", "text", "UTC");

        assertThat(findIds(tool, value))
                .containsExactlyElementsOf(Stream.ofNullable(expectedId).toList());
    }

    @Test
    void readsAnInvalidDateAsNull() {
        Tool<?> tool =
                declareList("select * from deliveries where :p is null order by id", "due_on,paid_at", "text", "UTC");

        assertThat(run(tool, "{}", CUSTOMER))
                .contains(
                        "[{'due_on':'2031-03-09','paid_at':null},{'due_on':null,'paid_at':'2026-10-17T08:00:00'},{'due_on':null,'paid_at':null}]");
    }

    @Test
    void requiresTimeZoneTablesOnlyForATimestampColumnInAZoneWithDaylightSavingTime() {
        assertThatThrownBy(() -> declareList("select id from events where id = :p", "id", "text", "Europe/Berlin"))
                .hasMessageContainingAll("agent.time-zone", "time zone tables");
        assertThat(findIds(declareList("select id from deliveries where id = :p", "id", "text", "Europe/Berlin"), "1"))
                .containsExactly("1");
    }

    @Test
    void setsNoSessionZoneIfTheServersZoneWasNeverSet() throws Exception {
        server.run("set global time_zone = 'SYSTEM'");
        try {
            var timeZone = new MySqlTimeZone(getJdbcTemplate(), ZoneId.of("+08:00"));

            String sessionZone = getJdbcTemplate().execute((Connection connection) -> {
                var session = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
                session.execute("set time_zone = '-03:00'");
                timeZone.applyTo(connection);
                return session.queryForObject("select @@time_zone", String.class);
            });

            assertThat(sessionZone).isEqualTo("-03:00");
        } finally {
            server.run("set global time_zone = '+00:00'");
        }
    }

    @Test
    void usesTheZonesRulesIfTheServerKnowsItsName() {
        server.run("""
                insert into mysql.time_zone values (1, 'N');
                insert into mysql.time_zone_name values ('Australia/Sydney', 1);
                insert into mysql.time_zone_transition_type values (1, 0, 3600, 0, 'TEST')""");

        // The server's rules for the name differ from the real ones, which shows that they are used.
        assertThat(run(
                        declareList("select * from events where :p is null", "happened_at", "text", "Australia/Sydney"),
                        "{}",
                        CUSTOMER))
                .contains("2026-10-14T18:30:00");
    }

    @Test
    void logsInToAStockMySqlServerWithTheDocumentedUrl() throws IOException {
        assumeTrue(MariaDb.IS_MYSQL, "needs -Dmysqld");
        server.run("create user agent identified by 'password'; grant select on shop.* to agent");
        Matcher documented =
                Pattern.compile("jdbc:mysql://host/shop(\\?[^`]*)").matcher(Files.readString(Path.of("docs/tools.md")));
        assertThat(documented.find()).isTrue();
        String url = server.url().replace("jdbc:mysql", "jdbc:mariadb") + documented.group(1);

        assertThat(new JdbcTemplate(new DriverManagerDataSource(url, "agent", "password"))
                        .queryForObject("select count(*) from events", Integer.class))
                .isEqualTo(1);
    }
}
