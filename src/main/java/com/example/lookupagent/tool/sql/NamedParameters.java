package com.example.lookupagent.tool.sql;

import java.util.List;
import org.springframework.jdbc.core.namedparam.MapSqlParameterSource;
import org.springframework.jdbc.core.namedparam.NamedParameterUtils;
import org.springframework.jdbc.core.namedparam.ParsedSql;

/** Spring's parser for SQL with named parameters. */
final class NamedParameters {
    private NamedParameters() {}

    /** Returns the name of each use of a parameter, in order. */
    static List<String> findNames(String sql) {
        return NamedParameterUtils.buildSqlParameterList(parse(sql), new MapSqlParameterSource()).stream()
                .map(parameter -> String.valueOf(parameter.getName()))
                .toList();
    }

    /** Returns the SQL with a question mark for each use of a parameter. */
    static String toJdbcSql(String sql) {
        return NamedParameterUtils.substituteNamedParameters(parse(sql), null);
    }

    private static ParsedSql parse(String sql) {
        // Without the newline, the parser reads past the end of SQL that ends in - or /.
        return NamedParameterUtils.parseSqlStatement(sql + "\n");
    }
}
