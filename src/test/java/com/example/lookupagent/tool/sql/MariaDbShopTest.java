package com.example.lookupagent.tool.sql;

import static com.example.lookupagent.tool.sql.DeclaredToolFixture.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.support.MariaDb;
import com.example.lookupagent.support.RunningService;
import com.example.lookupagent.tool.Tool;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Runs the shop scenarios on MariaDB, through a {@code jdbc:mysql:} URL. */
class MariaDbShopTest extends ShopScenarios {

    private static MariaDb mariaDb;
    private static RunningService service;

    @BeforeAll
    static void startDatabaseAndService() throws Exception {
        mariaDb = new MariaDb(MariaDbShopTest.class);
        mariaDb.run("set global time_zone = '+00:00'; set time_zone = '+08:00'; " + SCHEMA_SQL
                + "; create table special_types (code tinyint(1), big bigint unsigned, id binary(16), day date, doc json);"
                + " insert into special_types values (3, 18446744073709551615, null, '2027-01-09', '{\"a\": 1}')");
        mariaDb.run("""
        create table invoices (id int, tenant varchar(40), latin varchar(40) charset latin1, number int, amount decimal(10, 2), guid char(36), bytes binary(2));
        insert into invoices values (1, 'acme', 'café', 7, 42, '3f2504e0-4f89-41d3-9a0c-0305e82c3301', x'ff01'), (2, 'Acme', 'cafe', 0, 0, '', x'ff02')""");
        service = start(
                "spring.datasource.url=" + mariaDb.url(),
                "spring.datasource.username=root",
                "agent.tools.lookup-ticket.enabled=false",
                "agent.tools.list-tickets.enabled=false");
    }

    @AfterAll
    static void stopDatabaseAndService() throws IOException {
        if (service != null) {
            service.close();
        }
        if (mariaDb != null) {
            mariaDb.close();
        }
    }

    @Override
    DeclaredToolFixture getFixture() {
        return new DeclaredToolFixture(service.context().getBean(JdbcTemplate.class), "");
    }

    @Override
    AutoCloseable lockTokens() throws SQLException {
        Connection connection = mariaDb.getAdminClient().getDataSource().getConnection();
        connection.createStatement().execute("lock tables tokens write");
        return connection;
    }

    @Override
    int countBlockedQueries() {
        return mariaDb.getAdminClient()
                .queryForObject(
                        "select count(*) from information_schema.processlist where state like 'Waiting for table%'",
                        Integer.class);
    }

    private Tool<?> declareForTenants(String sql) {
        return new DeclaredToolFixture(getFixture().database(), "org")
                .declareTool("sql=" + sql, "columns=id", "public=true");
    }

    private static String runAsTenant(Tool<?> tool, String tenant) {
        return run(tool, "{}", new Caller("someone", tenant, null, Set.of(), null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        tenant = :tenant                                   | acme | `ACME,ácme,acme ,acme\\t`
        :tenant <=> i.tenant and id > 0                    | acme | ACME
        tenant in (:tenant, 'shared') and id in (1, 2)     | acme | ACME
        :tenant in (tenant, latin)                         | café | CAFÉ
        (tenant, 1) = (:tenant, 1)                         | acme | ACME
        not tenant <> :tenant                              | acme | ACME
        id = (select id from invoices where tenant = :tenant) | acme | ACME
        exists (select 1 from invoices j where j.id = i.id and j.tenant = :tenant) | acme | ACME
        case when tenant = :tenant then 1 end              | acme | ACME
        tenant = substring(:tenant, 5)                     | org:acme | org:ACME
        tenant collate utf8mb4_bin = :tenant               | acme | `acme `
        latin = :tenant                                    | café | cafè,CAFÉ
        number = :tenant                                   | 7    | `7-eleven,globex,07, 7,7 ,7e0,7\\n`
        number = cast(:tenant as unsigned)                 | 7    | 7-eleven,globex
        number = convert(:tenant, signed)                  | 7    | 7-eleven
                left(i.tenant, 4)=:tenant/* and */and id mod 2 = 1 | acme | ACME
                tenant not in ('x') && (tenant = (:tenant))        | acme | ACME
                amount = :tenant                                   | 42   | 42x,042
        guid = :tenant                                     | 3F2504E0-4F89-41D3-9A0C-0305E82C3301 | `3f2504e0-4f89-41d3-9a0c-0305e82c3301 `
        bytes = unhex(:tenant)                             | ff01 | ff03
        """)
    void comparesTheTenantExactly(String condition, String tenant, String otherTenants) {
        Tool<?> tool = declareForTenants("select * from invoices i where " + condition);

        assertThat(runAsTenant(tool, tenant)).isEqualTo("{'found':true,'rows':[{'id':1}],'more':false}");
        assertThat(otherTenants.translateEscapes().split(",", -1))
                .allSatisfy(
                        other -> assertThat(runAsTenant(tool, other)).as(other).contains("'found':false"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "with t as (select * from invoices where tenant = :tenant) select cast(sum(id) as signed) as id from t",
                "select i.id from invoices i join invoices j on j.id = i.id and j.tenant = :tenant",
                "select min(id) as id from invoices group by id, tenant having tenant = :tenant",
                "select id from (select * from invoices where tenant = :tenant) t union select id from invoices where latin = :tenant",
                "select cast(sum(if(tenant = :tenant, id, 0)) as signed) as id, group_concat(latin order by id separator ', ') from invoices # all"
            })
    void comparesTheTenantExactlyInEveryClause(String sql) {
        assertThat(runAsTenant(declareForTenants(sql), "acme"))
                .isEqualTo("{'found':true,'rows':[{'id':1}],'more':false}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from invoices where tenant like :tenant",
                "select * from invoices where find_in_set(:tenant, tenant) > 0",
                "select * from invoices where number between :tenant and 9",
                "select * from invoices where tenant = (select :tenant)",
                "select * from invoices where strcmp(tenant, :tenant) = 0",
                "select * from invoices where (tenant like :tenant) = 1",
                "select * from invoices where number = :tenant + 0",
                "select * from invoices where number >= :tenant",
                "select * from invoices where case tenant when :tenant then 1 end = 1",
                "select * from invoices where :tenant in (select tenant from invoices)",
                "select * from invoices where tenant in (select :tenant)",
                "select i.* from invoices i join (select :tenant as name) t on t.name = i.tenant"
            })
    void rejectsTenantExpressionThatCannotBeComparedExactly(String sql) {
        assertThatThrownBy(() -> declareForTenants(sql))
                .hasMessageContaining("must compare :customer and :tenant directly");
    }

    @Test
    void usesTheIndexForAListOverAMillionRows() {
        mariaDb.run("""
            create table digits (d int); insert into digits values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
            create table sales (id int, tenant varchar(9), member int) engine = MyISAM;
            insert into sales select a.d + 10 * b.d + 100 * c.d, concat('t', d.d), e.d + 10 * f.d from digits a, digits b, digits c, digits d, digits e, digits f;
            create index by_owner on sales (tenant, member, id)""");
        String sql = MySqlComparisonRewriter.rewrite(
                "select * from sales where tenant = :tenant and member = :customer order by id desc",
                Set.of("tenant", "customer"),
                "test");

        Map<String, Object> plan = mariaDb.getAdminClient()
                .queryForMap("explain " + (MariaDb.IS_MYSQL ? "format=traditional " : "")
                        + sql.replace(":tenant", "'t3'").replace(":customer", "'42'") + " limit 11");

        assertThat(plan).containsEntry("key", "by_owner");
        assertThat(Long.parseLong(plan.get("rows").toString())).isLessThan(5000);
        assertThat(plan.get("Extra").toString()).doesNotContain("filesort");
    }

    @Test
    void failsLookupWithOversizedRowAndRecovers() {
        Tool<?> largeRowTool = getFixture()
                .declareTool(
                        "sql=select repeat('x', if(:search = '%x%', 9000000, 1)) as text from purchases",
                        "columns=text", "public=true");

        assertThat(run(largeRowTool, "{'search':'x'}", MEMBER)).isEqualTo("{'error':'lookup_unavailable'}");
        assertThat(run(largeRowTool, "{}", MEMBER)).contains("'found':true");
    }

    @Test
    void readsMariaDbTypesAndRejectsBinaryColumns() {
        assertThat(run(
                        getFixture()
                                .declareTool(
                                        "sql=select * from special_types", "columns=code,big,day,doc", "public=true"),
                        "{}",
                        MEMBER))
                .contains("{'code':3,'big':'18446744073709551615','day':'2027-01-09','doc':{'a':1}}");
        assertThatThrownBy(() -> getFixture()
                        .declareTool(
                                "sql=select * from special_types where id = :customer", "columns=code", "owner=id"))
                .hasMessageContaining("returns id as bytes");
    }
}
