package com.example.lookupagent.tool.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** SQL with a question mark for each placeholder, in order. */
record PreparedSql(String text, List<Placeholder> placeholders) {
    /**
     * Converts SQL with named parameters.
     *
     * @param jdbcTypes a constant of {@link Types} for each parameter
     */
    static PreparedSql parse(String namedSql, Map<String, Integer> jdbcTypes) {
        String text = NamedParameters.toJdbcSql(namedSql);
        Set<Integer> comparedIndexes = new SqlText(text).findComparedPlaceholders();
        List<Placeholder> placeholders = new ArrayList<>();
        for (String name : NamedParameters.findNames(namedSql)) {
            int jdbcType = Objects.requireNonNull(jdbcTypes.get(name));
            placeholders.add(
                    new Placeholder(name, jdbcType, Optional::of, comparedIndexes.contains(placeholders.size())));
        }
        return new PreparedSql(text, placeholders);
    }
}
