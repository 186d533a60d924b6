package com.example.lookupagent.tool.sql;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds keywords and placeholders in SQL of any dialect, ignoring string literals, quoted identifiers and comments. */
final class SqlText {
    /**
     * A LIMIT, OFFSET or FETCH clause.
     *
     * @param isInSubquery whether it is inside parentheses
     * @param isSingleRow whether it limits the query to one row, as in "the latest event"
     */
    record LimitClause(boolean isInSubquery, boolean isSingleRow) {}

    private static final String COMMON_LITERALS = "'[^']*+'|\"[^\"]*+\"|`[^`]*+`|/\\*.*?\\*/";

    /** Includes PostgreSQL's dollar-quoted strings. */
    private static final Pattern LITERAL_OR_COMMENT =
            Pattern.compile(COMMON_LITERALS + "|--[^\\n]*+|(\\$\\w*\\$).*?\\1", Pattern.DOTALL);

    /** In PostgreSQL, # is an operator. In MySQL, 5--1 is a subtraction. */
    private static final Pattern MYSQL_LITERAL_OR_COMMENT =
            Pattern.compile(COMMON_LITERALS + "|(?:#|--(?!\\S))[^\\n]*+", Pattern.DOTALL);

    /** An OFFSET after a LIMIT or before a FETCH is part of that clause. */
    private static final Pattern LIMIT_CLAUSE = Pattern.compile("""
            (?xi) (?<![\\w.:]) (?:
                limit \\b \\s* (?: (?:\\d+\\s*,\\s*)? (?<one>1) \\s* (?=\\)|offset\\b|\\z) | (?=[\\d:(?]) )
                  (?: offset \\s+ \\w+ )?
              | (?: offset \\s+ \\w+ \\s+ rows? \\s+ )? fetch \\s+ (?:first|next) \\s+ (?<oneFetched> (?:1\\s+)? rows? \\s+ only )?
              | offset \\s+ (?=[1-9:(?]) )
            """);

    private static final Pattern TRAILING_LIMIT = Pattern.compile("(?i)\\slimit\\s+([1-9]\\d{0,8})\\s*\\z");
    private static final Pattern SELECT = Pattern.compile("(?i)\\bselect\\b");

    /** The PostgreSQL driver reads ?? as an escaped operator. */
    private static final Pattern PLACEHOLDER = Pattern.compile("(?<!\\?)\\?(?!\\?)");

    private static final Pattern COMPARED_PLACEHOLDER = Pattern.compile(
            "(?i)(?:[=<>]|\\bin\\s*\\((?:[^()]*,)?)\\s*(?<right>\\?)(?!\\s*(?:::\\s*\\w+\\s*)?is\\b)|(?<left>\\?)(?=\\s*(?:[=<>!]|in\\b))");

    private final String sql;

    /** The SQL with each literal and comment replaced by filler of the same length, so that indexes carry over. */
    private final String masked;

    SqlText(String sql) {
        this.sql = sql;
        this.masked = mask(sql, LITERAL_OR_COMMENT);
    }

    static String maskMySql(String sql) {
        return mask(sql, MYSQL_LITERAL_OR_COMMENT);
    }

    private static String mask(String sql, Pattern literalOrComment) {
        return literalOrComment.matcher(sql).replaceAll(match -> {
            boolean isComment = "-/#".indexOf(match.group().charAt(0)) >= 0;
            return (isComment ? " " : "_").repeat(match.group().length());
        });
    }

    /** Returns the SQL without the semicolon that ends it, if any. */
    String removeTerminator() {
        String code = masked.stripTrailing();
        return code.endsWith(";") ? sql.substring(0, code.length() - 1) : sql;
    }

    /** Returns the {@code LIMIT n} that ends the SQL. Group 1 is the row count. */
    Optional<MatchResult> findTrailingLimit() {
        return TRAILING_LIMIT.matcher(masked).results().findFirst();
    }

    List<LimitClause> findLimitClauses() {
        return LIMIT_CLAUSE
                .matcher(masked)
                .results()
                .map(clause -> new LimitClause(
                        getDepth(clause.start()) > 0,
                        clause.group("one") != null || clause.group("oneFetched") != null))
                .toList();
    }

    /** Returns the index after the outermost SELECT keyword. */
    Optional<Integer> findEndOfSelectKeyword() {
        return SELECT.matcher(masked).results().map(MatchResult::end).min(Comparator.comparingLong(this::getDepth));
    }

    /**
     * Returns the zero-based numbers of the placeholders that are direct operands of a comparison, where null matches no
     * row. Anywhere else, as in {@code coalesce(?, id)}, null may disable a filter.
     */
    Set<Integer> findComparedPlaceholders() {
        List<Integer> indexes = findPlaceholderIndexes();
        return COMPARED_PLACEHOLDER
                .matcher(masked)
                .results()
                .map(match -> indexes.indexOf(Math.max(match.start("left"), match.start("right"))))
                .collect(Collectors.toSet());
    }

    /** Returns the index of each placeholder in the SQL. */
    List<Integer> findPlaceholderIndexes() {
        return PLACEHOLDER.matcher(masked).results().map(MatchResult::start).toList();
    }

    private long getDepth(int index) {
        return masked.chars()
                .limit(index)
                .map(character -> character == '(' ? 1 : character == ')' ? -1 : 0)
                .sum();
    }
}
