package com.example.lookupagent.tool.sql;

import static com.example.lookupagent.tool.sql.DeclaredToolFixture.CUSTOMER;
import static com.example.lookupagent.tool.sql.DeclaredToolFixture.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.grounding.GroundingValidator;
import com.example.lookupagent.security.AgentSecurityProperties;
import com.example.lookupagent.security.Caller;
import com.example.lookupagent.support.ServiceTest;
import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import com.example.lookupagent.tool.Tool;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.mock.env.MockEnvironment;

/** Tests declared tools on realistic PostgreSQL schemas, through the service's connection pool. */
class DeclaredToolsTest extends ServiceTest {
    private static final String LOOKUP_FAILED_JSON = "{'error':'lookup_unavailable'}";
    private static final String UUID_TEXT = "3f2504e0-4f89-41d3-9a0c-0305e82c3301";

    private final DeclaredToolFixture fixture =
            new DeclaredToolFixture(service().context().getBean(JdbcTemplate.class), "");

    @BeforeAll
    static void addCitext() {
        database.run("create extension if not exists citext");
    }

    private Tool<?> declareByIdTool(String... keys) {
        Stream<String> defaultKeys = Stream.of(
                "id.name=id",
                "id.pattern=T-\\d{4}",
                "sql=select * from tickets where id = :id",
                "columns=status",
                "owner=holder");
        return fixture.declareTool(Stream.concat(defaultKeys, Stream.of(keys)).toArray(String[]::new));
    }

    private Tool<?> declareListTool(String sql, String... keys) {
        return fixture.declareTool(Stream.concat(Stream.of("sql=" + sql, "columns=v", "owner=holder"), Stream.of(keys))
                .toArray(String[]::new));
    }

    @Test
    void returnsAllowedColumnsOfOwnRowAndHidesOtherOwnersRow() {
        Tool<?> tool = declareByIdTool("scope-for-all=all", "columns=id,status");

        assertThat(run(tool, "{'id':'t1042'}", CUSTOMER)).isEqualTo("{'found':true,'id':'T-1042','status':'paid'}");
        assertThat(run(tool, "{'id':'T-2001'}", CUSTOMER)).isEqualTo("{'found':false,'id':'T-2001','status':null}");
        assertThat(run(tool, "{'id':'T-2001'}", DeclaredToolFixture.customer(null)))
                .contains("'found':false");
        assertThat(run(tool, "{'id':'T-2001'}", new Caller("staff", null, Set.of("all"))))
                .contains("refunded");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'paid'::char(12)                           | 'paid'
            ' as stored '::text                        | ' as stored '
            '09-01-2027'::text                         | '09-01-2027'
            12345678901234567890.10::numeric           | 12345678901234567890.10
            0.1::real                                  | 0.1
            'NaN'::numeric                             | null
            null::int                                  | null
            null::boolean                              | null
            true                                       | true
            date '2027-01-09'                          | '2027-01-09'
            date 'infinity'                            | null
            timestamp '-infinity'                      | null
            timestamptz 'infinity'                     | null
            date '0001-01-01'                          | null
            timestamp '2027-01-09 00:00'               | '2027-01-09T00:00:00'
            timestamptz '2027-01-08 23:30Z'            | '2027-01-09T07:30:00+08:00'
            '{"a":[1.10,null]}'::jsonb                 | {'a':[1.10,null]}
            array[[1,2],[3,null]]                      | [[1,2],[3,null]]
            array[timestamptz '2027-01-08 23:30Z']     | ['2027-01-09T07:30:00+08:00']
            array['{"a":1}'::json]                     | [{'a':1}]
            9007199254740991                           | 9007199254740991
            '[-9007199254740992]'::jsonb               | ['-9007199254740992']
            """)
    void readsAValueByItsType(String value, String json) {
        assertThat(run(declareListTool("select " + value + " as v, :customer as holder"), "{}", CUSTOMER))
                .isEqualTo("{'found':true,'rows':[{'v':" + json + "}],'more':false}");
    }

    @ParameterizedTest
    @CsvSource({
        "char(20), customer-1, customer-1, true",
        "text, customer-1, Customer-1, false",
        "text, 42, 42.0, false",
        "'numeric(10,2)', 42, 42, true",
        "int, 42, 42.00, true",
        "int, 42, 43, false",
        "int, 42, staff, false",
        "int, 42, 13800000000, false",
        "citext, Ada@Shop.example, ada@shop.example, true",
        "citext, ida, ıda, false",
        "uuid, " + UUID_TEXT + ", 3F2504E0-4F89-41D3-9A0C-0305E82C3301, true",
        "uuid, " + UUID_TEXT + ", staff, false"
    })
    void comparesOwnerByValueWithoutCast(String type, String stored, String customer, boolean isOwner) {
        String rows = "select * from (select 1 as v, '" + stored + "'::" + type + " as holder) t where ";

        assertThat(List.of(
                        run(declareListTool(rows + "holder = :customer"), "{}", DeclaredToolFixture.customer(customer)),
                        run(
                                declareByIdTool("sql=" + rows + ":id = 'T-1042'", "columns=v"),
                                "{'id':'T-1042'}",
                                DeclaredToolFixture.customer(customer))))
                .allSatisfy(result -> assertThat(result).startsWith("{'found':" + isOwner));
    }

    @Test
    void findsByNumericIdWithoutCast() {
        Tool<?> tool = declareByIdTool(
                "id.pattern=\\d{6}",
                "sql=select * from (select 123456 as n, 'x' as status, 'customer-1' as holder) t where n = :id");

        assertThat(run(tool, "{'id':'#123456'}", CUSTOMER)).contains("'found':true");
    }

    @Test
    void deduplicatesJoinedRowsAndFailsOnAmbiguousMatch() {
        String duplicatingJoin = "sql=select holder, status, n from tickets, generate_series(1, 2) n where id = :id";

        assertThat(run(declareByIdTool(duplicatingJoin), "{'id':'T-1042'}", CUSTOMER))
                .contains("paid");
        assertThat(run(declareByIdTool(duplicatingJoin, "columns=n"), "{'id':'T-1042'}", CUSTOMER))
                .isEqualTo(LOOKUP_FAILED_JSON);
    }

    @Test
    void setsMoreFlagAndRemovesOtherOwnersRows() {
        String threeRowSql =
                "select n as v, :customer as holder from generate_series(1, 3) n order by n -- newest first";

        assertThat(run(declareListTool(threeRowSql, "limit=2"), "{}", CUSTOMER))
                .isEqualTo("{'found':true,'rows':[{'v':1},{'v':2}],'more':true}");
        assertThat(run(declareListTool(threeRowSql + "\nlimit 5;\n", "limit=2"), "{}", CUSTOMER))
                .endsWith("{'v':2}],'more':true}");
        assertThat(run(declareListTool(threeRowSql, "limit=3"), "{}", CUSTOMER)).endsWith("{'v':3}],'more':false}");
        assertThat(run(
                        declareListTool(
                                "select id as v, holder from tickets where holder = :customer or id = 'T-2001'"),
                        "{}",
                        CUSTOMER))
                .contains("T-1042")
                .doesNotContain("T-2001");
    }

    @Test
    void truncatesListAtSizeLimitAndFailsIfFirstRowExceedsIt() {
        String sqlTemplate = "select repeat('x', n) as v, :customer as holder from unnest(array[%s]) n";

        assertThat(run(declareListTool(sqlTemplate.formatted("1, 10000000, 1")), "{}", CUSTOMER))
                .isEqualTo("{'found':true,'rows':[{'v':'x'}],'more':true}");
        assertThat(run(declareListTool(sqlTemplate.formatted("16000, 16000, 16000")), "{}", CUSTOMER))
                .hasSizeBetween(32_000, 32_768)
                .endsWith("true}");
        assertThat(run(declareListTool(sqlTemplate.formatted("40000")), "{}", CUSTOMER))
                .isEqualTo(LOOKUP_FAILED_JSON);
    }

    /** The view raises an error on any row after the 11 newest, so the lookup succeeds only if the scan stops there. */
    @Test
    void readsOnlyRequiredRowsOfLargeTable() {
        database.run("""
                create unlogged table sales as select n, 'customer-1' as holder from generate_series(1, 500000) n order by md5(n::text);
                create index on sales (holder, n); analyze sales;
                create view guarded_sales as select n as v, holder from sales where 1 / (n / 499990) is not null""");

        assertThat(run(
                        declareListTool("select * from guarded_sales where holder = :customer order by v desc"),
                        "{}",
                        CUSTOMER))
                .startsWith("{'found':true,'rows':[{'v':500000}")
                .endsWith("{'v':499991}],'more':true}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            null          | 3
            ' '           | 3
            '50%'         | 1
            '%'           | 1
            '_'           | 1
            '\\\\'        | 1
            ' ＯＦ　Ｆ '     | 0
            'Ｏｆｆ'        | 1
            '（备用）'       | 1
            """)
    void treatsLikeWildcardsInSearchAsLiterals(String search, int rows) {
        Tool<?> tool = declareListTool(
                "select v, :customer as holder from unnest(array['50% off', 'a_b（备用）', 'c\\d']) v where v ilike :search");

        assertThat(Json.parse(run(tool, "{'search':" + search + "}", CUSTOMER).replace('\'', '"'))
                        .path("rows"))
                .hasSize(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sql=select * from missing where id = :id                  | .sql failed to execute
            sql=delete from tickets where id = :id returning *        | .sql failed to execute
            sql=with d as (delete from tickets where id = :id returning *) select * from d | read-only
            sql=select * from tickets                                 | .sql must use the parameter :id
            sql=select * from tickets where id = :id and due = :day   | .sql uses :day
            sql=select * from tickets where id = :id and card = :tenant | set agent.security.tenant-claim
            sql=select *, id as holder from tickets where id = :id    | one column named holder
            sql=select * from tickets where id = :id -                | .sql failed to execute
            sql=select * from tickets where id = :{id                 | .sql cannot be parsed
            sql=select * from tickets where id = :id or id = ?        | .sql failed to execute
            columns=state                                             | one column named state
            columns=                                                  | .columns is required
            columns=found                                             | named found or error
            description=                                              | .description is required
            owner=                                                    | owner or a scope
            id.pattern=[                                              | .id.pattern is not a valid RE2
            id.pattern=                                               | .id.pattern is required
            id.name=                                                  | .id.name must
            limit=5                                                   | .limit is for a list
            cue=ticket                                                | .cue is for a list
            paged=true                                                | .paged is for a list
            public=true                                               | .public must not be combined
            id.pattern=(?!0)T-1                                       | RE2
            sql=select status::bytea, holder from tickets where id = :id | status as bytes
            quote=due                                                 | .quote may name only
            """)
    void reportsPropertyNameForInvalidDeclaration(String key, String message) {
        assertThatThrownBy(() -> declareByIdTool(key))
                .isInstanceOf(InvalidPropertyException.class)
                .hasMessageStartingWith("agent.tools.t")
                .hasMessageContaining(message);
    }

    @Test
    void rejectsListWithoutCustomerOrTenantFilterOrWithExcessiveLimit() {
        String sql = "select id as v, holder from tickets where holder = :customer";

        assertThatThrownBy(() -> declareListTool("select id as v, holder from tickets"))
                .hasMessageContaining("must use :customer");
        assertThatThrownBy(() -> declareListTool(sql, "limit=101")).hasMessageContaining(".limit must be");
        assertThatThrownBy(() -> new DeclaredToolFixture(fixture.database(), "org")
                        .declareTool("sql=" + sql, "columns=v", "owner=holder"))
                .hasMessageContaining("must use :tenant");
    }

    @ParameterizedTest
    @ValueSource(strings = {"AGENT_TOOLS_LOOKUPTICKET_SQL", "AGENT_TOOLS_LOOKUP_TICKET_SQL"})
    void overridesSinglePropertyFromEnvironmentVariable(String variable) throws IOException {
        var environment = new MockEnvironment();
        environment
                .getPropertySources()
                .addLast(new SystemEnvironmentPropertySource(
                        StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
                        Map.of(
                                variable,
                                "select 'lost' as status, due, holder, card from tickets where id = :id",
                                "AGENT_TOOLS_LISTTICKETS_ENABLED",
                                "false")));
        environment
                .getPropertySources()
                .addLast(new YamlPropertySourceLoader()
                        .load("fixture", new ClassPathResource("fixture.yaml"))
                        .get(0));

        assertThat(fixture.loadTools(environment))
                .extracting(tool -> run(tool, "{'ticket_id':'T-1042'}", CUSTOMER))
                .containsExactly("{'found':true,'ticket_id':'T-1042','status':'lost','due':null}");
    }

    @ParameterizedTest
    @CsvSource({"bpchar(8), acme, 'acme '", "int, 7, 007", "int, 7, 7-eleven"})
    void matchesNoOtherTenantEvenThroughCoalesce(String type, String tenant, String otherTenant) {
        Tool<?> tool = new DeclaredToolFixture(fixture.database(), "org")
                .declareTool(
                        "sql=select * from (select '%s'::%s as v) t where v = coalesce(:tenant, v)"
                                .formatted(tenant, type),
                        "columns=v",
                        "public=true");

        assertThat(run(tool, "{}", new Caller("someone", tenant, null, Set.of(), null)))
                .contains("'found':true");
        assertThat(run(tool, "{}", new Caller("someone", otherTenant, null, Set.of(), null)))
                .contains("'found':false");
    }

    @Test
    void acceptsUnquotedStatusCodesAndRejectsYamlBooleanOrBlank() {
        String yaml = """
                description: Rows.
                sql: select '010' as "Status"
                columns: [Status]
                scope: any
                status-words: [[01, paid], [010, shipped]%s]
                """;
        Tool<?> tool = fixture.loadTools(DeclaredToolFixture.createEnvironment(yaml.formatted("")))
                .get(0);
        var validator = new GroundingValidator(Map.of("t", tool.statusWords()), Map.of(), Set.of());
        var rows = List.of(Lookup.fromJson("t", Json.createObject(), json("{'found':true,'rows':[{'Status':'010'}]}")));

        assertThat(validator.createValidator(rows, Stream::empty).finish("It has shipped."))
                .isEmpty();
        assertThat(validator.createValidator(rows, Stream::empty).finish("It is paid."))
                .hasSize(1);
        assertThatThrownBy(
                        () -> fixture.loadTools(DeclaredToolFixture.createEnvironment(yaml.formatted(", [NO, lost]"))))
                .hasMessageContainingAll("status-words", "in quotes");
        assertThatThrownBy(
                        () -> fixture.loadTools(DeclaredToolFixture.createEnvironment(yaml.formatted(", [lost, ' ']"))))
                .hasMessageContainingAll("status-words", "a stored value");
    }

    @Test
    void rejectsBlankOwnerColumn() {
        var queries =
                new Queries(fixture.database(), Clock.systemUTC(), new AgentSecurityProperties("sub", "", List.of()));

        assertThatThrownBy(() -> queries.select("test", "select id from tickets", List.of("id"))
                        .ownedBy(""))
                .hasMessageContaining("must not be blank");
    }

    @Test
    void timesOutSlowQuery() {
        assertThat(run(
                        declareByIdTool(
                                "sql=select t.* from pg_sleep(case when :id = 'T-1042' then 50 end), tickets t where id = :id"),
                        "{'id':'T-1042'}",
                        CUSTOMER))
                .isEqualTo(LOOKUP_FAILED_JSON);
    }

    @Test
    void comparesCitextAndEnumWithNativeSemantics() {
        database.run("""
                create type stage as enum ('open', 'closed');
                create table letters as select 1 as v, 'Ada'::citext as holder, 'open'::stage as stage, array['a'::varchar] as tags""");
        Tool<?> tool = declareListTool(
                "select * from letters where holder = :customer and (:stage is null or stage = :stage)",
                "parameters[0].name=stage",
                "parameters[0].description=Stage",
                "parameters[0].one-of=open,closed");

        assertThat(run(tool, "{'stage':'open'}", DeclaredToolFixture.customer("ada")))
                .contains("'found':true");
        assertThat(run(tool, "{'stage':'closed'}", DeclaredToolFixture.customer("ada")))
                .contains("'found':false");
        assertThat(run(
                        declareListTool(
                                "select v, :customer as holder from letters where tags @> array[cast(:customer as varchar)]"),
                        "{}",
                        DeclaredToolFixture.customer("a")))
                .contains("'found':true");
    }

    @Test
    void failsOnDeeplyNestedJsonOrOversizedArray() {
        for (String value : List.of("(repeat('[', 498) || repeat(']', 498))::jsonb", "array_fill(1, array[3000000])")) {
            assertThat(run(declareListTool("select " + value + " as v, :customer as holder"), "{}", CUSTOMER))
                    .isEqualTo(LOOKUP_FAILED_JSON);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            parameters[0].name=skip        | .parameters[0].name must
            parameters[0].name=other       | must use the parameter :other
            parameters[0].description=     | .parameters[0].description is required
            parameters[0].one-of=a,b       | either a type or one-of
            cue=tickets                    | cannot prefetch
            sql=select id as v, holder from tickets where holder = :customer and due = :day limit 5 offset 1 | must not contain OFFSET
            """)
    void reportsPropertyNameForInvalidParameter(String key, String message) {
        assertThatThrownBy(() -> declareListTool(
                        "select id as v, holder from tickets where holder = :customer and due = :day",
                        "parameters[0].name=day",
                        "parameters[0].type=date",
                        "parameters[0].description=Day",
                        "parameters[0].required=true",
                        key))
                .isInstanceOf(InvalidPropertyException.class)
                .hasMessageContaining(message);
    }
}
