package com.example.lookupagent.tool.sql;

import static com.example.lookupagent.tool.sql.DeclaredToolFixture.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.support.MariaDb;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import tools.jackson.databind.JsonNode;

/** Scenarios that must pass on every supported database. The tools are the examples in docs/tools.md. */
abstract class ShopScenarios extends ServiceTest {

    static final Caller MEMBER = DeclaredToolFixture.customer("7");

    /** Member 7 has one purchase on each of March 1 to 25. A purchase's status code is its ID modulo 3. */
    static final String SCHEMA_SQL = """
            create table purchases (id int primary key, member_id bigint, status smallint, cents int, gift boolean, placed_at timestamp null);
            create table purchase_items (purchase_id int, product varchar(80), quantity int);
            create table products (id int, name varchar(80));
            insert into products values (0, 'น้ำดื่ม'), (17, 'Teppich 2 m²'), (18, 'Mug  XL'), (19, 'Mug XL'), (20, 'Mug XL');
            create table tokens (id varchar(20), note varchar(20), member_id bigint);
            insert into purchase_items values (1, '50% off 马克杯', 2), (1, 'Spoon', 1), (26, 'Not theirs', 1);
            insert into tokens values ('kT7p', 'mixed', 7), ('KT7P', 'capitals', 7), ('AB12', 'capitals', 7);
            insert into purchases values (26, 8, 1, 99900, false, '2026-03-05 10:00')"""
            + IntStream.rangeClosed(1, 25)
                    .mapToObj(n ->
                            ", (%d, 7, %d, %d, %b, '2026-03-%02d 23:30')".formatted(n, n % 3, 1000 * n + 5, n == 4, n))
                    .collect(Collectors.joining());

    abstract DeclaredToolFixture getFixture();

    /** Locks the table {@code tokens} against reads until the result is closed. */
    abstract AutoCloseable lockTokens() throws SQLException;

    /** Returns the number of queries on the server that wait for that lock. */
    abstract int countBlockedQueries();

    private Tool<?> loadDocumentedTool(String name) throws IOException {
        Matcher keys = Pattern.compile("(?m)^  " + name + ":.*\n((    .*\n)+)")
                .matcher(Files.readString(Path.of("docs/tools.md")));
        assertThat(keys.find()).isTrue();
        return getFixture()
                .loadTools(DeclaredToolFixture.createEnvironment(keys.group(1)))
                .get(0);
    }

    private Tool<?> declareByIdTool(String sql, String column) {
        return getFixture()
                .declareTool("id.name=id", "id.pattern=^\\w+$", "sql=" + sql, "columns=" + column, "owner=member_id");
    }

    private static String extractIds(String result) {
        return String.join(" ", json(result).findValuesAsString("id"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                                     | 25 24 23 22 21 20 19 18 17 16
            {'status':'Ｓhipped','first_day':'2026-03-15'}          | 23 20 17
            {'first_day':'2026-03-04','last_day':'２０２６-03-05'}   | 5 4
            {'status':null,'skip':20}                              | 5 4 3 2 1
            {'skip':10000}                                         | ``
            """)
    void filtersAndPages(String arguments, String ids) throws IOException {
        assertThat(extractIds(run(loadDocumentedTool("list-purchases"), arguments, MEMBER)))
                .isEqualTo(ids);
    }

    @Test
    void setsMoreFlagOnEveryPageExceptLast() throws IOException {
        assertThat(run(loadDocumentedTool("list-purchases"), "{'skip':14}", MEMBER))
                .endsWith("'more':true}");
        assertThat(run(loadDocumentedTool("list-purchases"), "{'skip':15}", MEMBER))
                .endsWith("'more':false}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'status':'paid or 1=1'}",
                "{'first_day':'2026-02-30'}",
                "{'last_day':20260301}",
                "{'skip':-1}",
                "{'skip':10001}",
                "{'skip':1.5}",
                "{'customer':'8'}"
            })
    void rejectsArgumentsThatViolateSchema(String arguments) {
        assertThatThrownBy(() -> run(loadDocumentedTool("list-purchases"), arguments, MEMBER))
                .hasMessageContaining("do not match");
    }

    @Test
    void aggregatesInDatabase() throws IOException {
        JsonNode sum = json(run(
                        loadDocumentedTool("spending"), "{'first_day':'2026-03-01','last_day':'2026-03-05'}", MEMBER))
                .at("/rows/0");

        assertThat(sum).isEqualTo(json("{'purchases':4,'total':120.20}"));
        assertThatThrownBy(() -> run(loadDocumentedTool("spending"), "{'first_day':'2026-03-01'}", MEMBER))
                .hasMessageContaining("last_day");
    }

    @Test
    void listsItemsOnlyOfCallersPurchase() throws IOException {
        assertThat(run(loadDocumentedTool("purchase-items"), "{'purchase_id':1}", MEMBER))
                .contains("[{'product':'50% off 马克杯','quantity':2},{'product':'Spoon','quantity':1}]");
        assertThat(run(loadDocumentedTool("purchase-items"), "{'purchase_id':26}", MEMBER))
                .contains("'found':false");
        assertThat(run(loadDocumentedTool("purchase-items"), "{'purchase_id':'1874302918273645121'}", MEMBER))
                .contains("'found':false");
    }

    @Test
    void mapsStatusCodeToLabelAndCentsToAmount() throws IOException {
        assertThat(run(loadDocumentedTool("lookup-purchase"), "{'purchase_id':2}", MEMBER))
                .isEqualTo("{'found':true,'purchase_id':'2','status':'shipped','amount':20.05}");
        assertThat(run(loadDocumentedTool("lookup-purchase"), "{'purchase_id':'13800000000'}", MEMBER))
                .contains("'found':false");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            boolean | gift = :p          | true     | 4
            number  | cents >= :p * 100  | 240.05   | 24 25
            integer | cents = :p         | 3005     | 3
            text    | concat(id, 'x') = :p | ' ３x ' | 3
            """)
    void bindsEachTypeAndNullWithoutCast(String type, String condition, String value, String ids) {
        Tool<?> tool = getFixture()
                .declareTool(
                        "sql=select id from purchases where member_id = 7 and (:p is null or " + condition
                                + ") order by id",
                        "columns=id",
                        "public=true",
                        "limit=2",
                        "parameters[0].name=p",
                        "parameters[0].description=P",
                        "parameters[0].type=" + type);

        assertThat(extractIds(run(tool, "{'p':" + value + "}", MEMBER))).isEqualTo(ids);
        assertThat(extractIds(run(tool, "{}", DeclaredToolFixture.customer(null))))
                .isEqualTo("1 2");
        assertThatThrownBy(() -> run(tool, "{'p':1e999999999}", MEMBER)).hasMessageContaining("do not match");
    }

    @Test
    void triesIdVerbatimThenInUpperCase() {
        Tool<?> tool = declareByIdTool("select * from tokens where replace(id, :id, '') = ''", "note");

        assertThat(run(tool, "{'id':'kT7p'}", MEMBER)).isEqualTo("{'found':true,'id':'kT7p','note':'mixed'}");
        assertThat(run(tool, "{'id':'ab12'}", MEMBER)).isEqualTo("{'found':true,'id':'AB12','note':'capitals'}");
    }

    @Test
    void removesDuplicateAndUnownedRowsBeforeApplyingLimit() {
        Tool<?> duplicateRowsTool =
                declareByIdTool("select t.* from tokens t, purchases a, purchases b where t.id = :id", "note");
        Tool<?> mixedOwnersTool = getFixture()
                .declareTool(
                        "sql=select * from purchases where :customer is not null order by id",
                        "columns=id",
                        "owner=member_id");

        assertThat(run(duplicateRowsTool, "{'id':'AB12'}", MEMBER)).contains("capitals");
        assertThat(run(duplicateRowsTool, "{'id':'AB12'}", DeclaredToolFixture.customer("8")))
                .contains("'found':false");
        assertThat(run(mixedOwnersTool, "{}", DeclaredToolFixture.customer("8")))
                .isEqualTo("{'found':true,'rows':[{'id':26}],'more':false}");
    }

    @Test
    void setsMoreFlagWhenRowsExceedSqlLimit() {
        Tool<?> tool = getFixture()
                .declareTool("sql=select id from purchases order by id LIMIT 2;", "columns=id", "public=true");

        assertThat(run(tool, "{}", MEMBER)).isEqualTo("{'found':true,'rows':[{'id':1},{'id':2}],'more':true}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {'search':'น้ำดื่ม'}            | 0
        {'search':'Mug  XL'}          | 18
        {'search':'Ｍug'}              | 18 19 20
        {'search':'2 m²'}             | 17
        {'search':'Mug  XL','skip':1} | ``
        """)
    void searchesVerbatimTextBeforeNormalizedText(String arguments, String ids) {
        Tool<?> tool = getFixture()
                .declareTool(
                        "sql=select * from products where name like :search order by id",
                        "columns=id",
                        "public=true",
                        "paged=true");

        assertThat(extractIds(run(tool, arguments, MEMBER))).isEqualTo(ids);
    }

    @Test
    void findsAnIdThatIsStoredUnnormalized() {
        Tool<?> tool = getFixture()
                .declareTool(
                        "sql=select * from products where name = :id",
                        "columns=name",
                        "public=true",
                        "id.name=id",
                        "id.pattern=.+");

        assertThat(run(tool, "{'id':'Mug  XL'}", MEMBER)).contains("'found':true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        id = coalesce(:p, id)               | A-17    | ``
        id = coalesce(:p, id)               | 17B     | ``
        id = coalesce(:p, id)               | 17      | 17
        id >= coalesce(:p, 0)               | many    | ``
        :p is null or id = :p               | A-17    | ``
        :p is null or id = :p or name = :p  | Mug  XL | 18
        id in (:p, 20) or name = :p         | Mug  XL | 18 20
        """)
    void matchesNoRowWhenValueIsInvalidForColumnType(String condition, String value, String ids) {
        Tool<?> tool = getFixture()
                .declareTool(
                        "sql=select * from products where " + condition + " order by id",
                        "columns=id",
                        "public=true",
                        "parameters[0].name=p",
                        "parameters[0].description=P",
                        "parameters[0].type=text");

        assertThat(extractIds(run(tool, "{'p':'" + value + "'}", MEMBER))).isEqualTo(ids);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from (select * from purchases limit 2) p",
                "with p as (select * from purchases LIMIT\n10 offset 1) select * from p",
                "select * from (select * from purchases fetch first 5 rows only) p",
                "select * from (select * from purchases limit 1, 5) p"
            })
    void rejectsAListWhoseSubqueryIsLimited(String sql) {
        assertThatThrownBy(() -> getFixture().declareTool("sql=" + sql, "columns=id", "public=true"))
                .hasMessageStartingWith("agent.tools.t.sql must not limit a subquery");
    }

    @Test
    void acceptsASingleRowSubqueryAndLimitInALiteralOrComment() {
        Tool<?> tool = getFixture()
                .declareTool(
                        "sql=select (select id from purchases order by id limit 1 offset 2) as id, '(limit 5)' as note /* limit 9 */ from tokens limit 1; -- one",
                        "columns=id",
                        "public=true");

        assertThat(run(tool, "{}", MEMBER)).isEqualTo("{'found':true,'rows':[{'id':3}],'more':true}");
    }

    @Test
    void countsOnlyCallersRowsInPaginationOffset() {
        Tool<?> tool = getFixture()
                .declareTool(
                        "sql=select * from purchases where :customer is not null order by id desc",
                        "columns=id",
                        "owner=member_id",
                        "paged=true",
                        "limit=2");

        assertThat(Stream.of(0, 2, 24).map(skip -> extractIds(run(tool, "{'skip':" + skip + "}", MEMBER))))
                .containsExactly("25 24", "23 22", "1");
    }

    /** With an interrupt, HikariCP's return of a connection spins, which stops all virtual threads on one CPU. */
    @Test
    void doesNotInterruptALookupThatHasAConnection() throws Exception {
        var isArmed = new AtomicBoolean();
        var wasInterrupted = new CompletableFuture<Boolean>();
        var dataSource = new DelegatingDataSource(getFixture().database().getDataSource()) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = super.getConnection();
                if (isArmed.get()) {
                    LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
                    wasInterrupted.complete(Thread.interrupted());
                }
                return connection;
            }
        };
        Tool<?> tool = new DeclaredToolFixture(new JdbcTemplate(dataSource), "")
                .declareTool("sql=select * from tokens", "columns=note", "public=true");
        isArmed.set(true);

        Lookup lookup = DeclaredToolFixture.start(tool, "{}", MEMBER, Duration.ofMillis(700))
                .join();

        assertThat(lookup).isInstanceOf(Lookup.Failed.class);
        assertThat(wasInterrupted.get(10, TimeUnit.SECONDS)).isFalse();
    }

    @Test
    void cancelsQueryOnServerWhenLookupIsCancelled() throws Exception {
        Tool<?> tool = declareByIdTool("select * from tokens where id = :id", "note");
        try (var _ = lockTokens()) {
            CompletableFuture<Lookup> lookup =
                    DeclaredToolFixture.start(tool, "{'id':'AB12'}", MEMBER, Duration.ofMinutes(1));
            await().until(() -> countBlockedQueries() == 1);

            lookup.cancel(true);

            // Shorter than the query timeout of five seconds.
            await().atMost(Duration.ofSeconds(3)).until(() -> countBlockedQueries() == 0);
        }
        assertThat(run(tool, "{'id':'AB12'}", MEMBER)).contains("capitals");
    }

    @Test
    void cancelsQueriesOnTimeoutAndReportsQueuedLookupAsOverloaded() throws Exception {
        Tool<?> tool = declareByIdTool("select * from tokens where id = :id", "note");
        try (var _ = lockTokens()) {
            Supplier<CompletableFuture<Lookup>> start =
                    () -> DeclaredToolFixture.start(tool, "{'id':'AB12'}", MEMBER, Duration.ofMillis(2500));
            List<CompletableFuture<Lookup>> running =
                    Stream.generate(start).limit(10).toList();
            await().until(() -> countBlockedQueries() == 10);

            assertThatThrownBy(DeclaredToolFixture.start(tool, "{'id':'AB12'}", MEMBER, Duration.ofMillis(400))::join)
                    .hasRootCauseMessage(ErrorCode.OVERLOADED.detail());

            assertThat(running)
                    .allSatisfy(lookup ->
                            assertThat(lookup.join().getOutcomeLabel()).isEqualTo("failed"));
            await().atMost(Duration.ofSeconds(2)).until(() -> countBlockedQueries() == 0);
        }
    }

    /** The query runs outside a lookup, so the service does not cancel it. */
    @Test
    void enforcesTheTimeoutOnTheServer() throws Exception {
        JdbcTemplate jdbc = getFixture().database();
        String sql = SqlDialect.detect(jdbc, ZoneId.of("UTC"))
                .prepareTimeout("select * from tokens")
                .apply(Duration.ofMillis(200));
        var shortTimeout = new JdbcTemplate(jdbc.getDataSource());
        shortTimeout.setQueryTimeout(sql.contains("statement_timeout") || MariaDb.IS_MYSQL ? 0 : 1);
        try (var _ = lockTokens()) {
            assertThatThrownBy(() -> shortTimeout.execute(sql))
                    .hasMessageMatching(
                            "(?s).*(statement timeout|max_statement_time|maximum statement execution time).*");
        }
    }

    @Test
    void rejectsWrites() {
        assertThatThrownBy(() -> getFixture().database().update("delete from tokens"))
                .hasMessageMatching("(?is).*read.only.*");
    }
}
