package com.example.lookupagent.tool.sql;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.tool.sql.SqlNode.Group;
import com.example.lookupagent.tool.sql.SqlNode.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Adds a guard from {@link MySqlGuards} to every comparison that has a string parameter, and leaves the rest of the query as
 * written. Any use of {@code :customer} or {@code :tenant} that it cannot guard stops start-up.
 */
final class MySqlComparisonRewriter {
    private static final Set<String> EQUAL = Set.of("=", "<=>");
    private static final Set<String> NOT_EQUAL = Set.of("<>", "!=");
    private static final Set<String> COMPARISONS =
            parseWords("= <=> <> != < <= > >= in is like rlike regexp between any some");
    private static final Set<String> UNSUPPORTED_COMPARISONS = parseWords("like rlike regexp between any some");
    private static final Set<String> ARITHMETIC = parseWords("+ - * / % div mod & | ^ << >>");

    /** These end an expression. All are reserved words, so no column has such a name. */
    private static final Set<String> DELIMITERS = parseWords("""
            , and or xor && || when then else as separator select distinct all from where on having group order by asc desc
            limit union except intersect window join inner cross natural straight_join left right with for""");

    /** These functions transform a value and compare nothing, so an identity may pass through them. */
    private static final Set<String> VALUE_FUNCTIONS = parseWords("""
            lower upper lcase ucase trim substring substr substring_index left right concat concat_ws replace lpad coalesce
            ifnull cast convert hex unhex uuid_to_bin md5 sha1 sha2""");

    private static final Set<String> NUMERIC_TYPES = parseWords("signed unsigned int integer decimal double float");

    /** Rewritten SQL, with the string parameters that determine its value and are not guarded yet. */
    private record Fragment(String sql, List<Token> parameters) {
        static Fragment join(List<Fragment> fragments) {
            return new Fragment(
                    fragments.stream().map(Fragment::sql).collect(Collectors.joining()),
                    fragments.stream()
                            .flatMap(fragment -> fragment.parameters.stream())
                            .toList());
        }

        boolean hasIdentity() {
            return parameters.stream().anyMatch(MySqlComparisonRewriter::isIdentity);
        }

        /** An identity that is dropped here can no longer be guarded, so the query is rejected. */
        Fragment withoutIdentities() {
            return new Fragment(
                    sql,
                    parameters.stream()
                            .filter(parameter -> !isIdentity(parameter))
                            .toList());
        }
    }

    /** A guard repeats its operands, so the work grows exponentially with comparisons inside comparisons. */
    private static final int MAX_GENERATED_CHARACTERS = 4 * 1024 * 1024;

    private final String property;
    private final Set<String> parameterKeys;
    private long generatedCharacters;

    /** The uses of :customer and :tenant that are guarded, or that cannot select rows. */
    private final Set<Token> safeIdentityUses = new HashSet<>();

    private MySqlComparisonRewriter(Set<String> stringParameters, String property) {
        this.property = property;
        parameterKeys = stringParameters.stream()
                .map(name -> ":" + name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    static String rewrite(String sql, Set<String> stringParameters, String property) {
        var rewriter = new MySqlComparisonRewriter(stringParameters, property);
        Fragment query = rewriter.rewriteClauses(SqlNode.parse(sql));
        // What is left at the top level is only returned, as in "select :customer as owner".
        rewriter.markSafe(query);

        long identityUseCount = NamedParameters.findNames(sql).stream()
                .filter(Placeholder.IDENTITY_PARAMETERS::contains)
                .count();
        InvalidPropertyException.check(
                rewriter.safeIdentityUses.size() == identityUseCount,
                property,
                "must compare :customer and :tenant directly with =, <> or IN, because no other comparison is exact on"
                        + " MariaDB and MySQL.");
        return query.sql();
    }

    /** Splits the nodes into expressions at each delimiter, and rewrites each expression. */
    private Fragment rewriteClauses(List<SqlNode> nodes) {
        List<Fragment> fragments = new ArrayList<>();
        int start = 0;
        for (int index = 0; index < nodes.size(); index++) {
            String key = nodes.get(index).key();
            boolean isFunction = (key.equals("left") || key.equals("right")) && hasKey(nodes, index + 1, "(");
            if ((DELIMITERS.contains(key) && !isFunction) || (key.equals("not") && index == start)) {
                fragments.add(rewriteExpression(nodes.subList(start, index)));
                fragments.add(rewriteOperand(nodes.subList(index, index + 1)));
                start = index + 1;
            }
        }
        fragments.add(rewriteExpression(nodes.subList(start, nodes.size())));
        return Fragment.join(fragments);
    }

    private Fragment rewriteExpression(List<SqlNode> nodes) {
        int[] operatorIndexes = IntStream.range(0, nodes.size())
                .filter(index -> COMPARISONS.contains(nodes.get(index).key()))
                .toArray();
        if (operatorIndexes.length == 0) {
            return rewriteOperand(nodes);
        }
        int index = operatorIndexes[0];
        String operator = nodes.get(index).key();
        Fragment original = rewriteOperand(nodes);
        if (original.parameters().isEmpty()
                || operatorIndexes.length > 1
                || UNSUPPORTED_COMPARISONS.contains(operator)) {
            return new Fragment(original.sql(), List.of());
        }
        List<SqlNode> left = nodes.subList(0, index);
        List<SqlNode> right = nodes.subList(index + 1, nodes.size());
        String sql = switch (operator) {
            case "is" -> markSafe(original).sql();
            case "in" -> rewriteIn(left, right).orElse(original.sql());
            default -> rewriteComparison(left, operator, right);
        };
        return new Fragment(" " + sql, List.of());
    }

    private Optional<String> rewriteIn(List<SqlNode> left, List<SqlNode> right) {
        boolean isNegated = hasKey(left, left.size() - 1, "not");
        List<SqlNode> operand = isNegated ? left.subList(0, left.size() - 1) : left;
        List<List<SqlNode>> items = splitList(right);
        if (items.isEmpty()) {
            return Optional.empty();
        }
        String anyEqual = items.stream()
                .map(item -> rewriteComparison(operand, "=", item))
                .collect(Collectors.joining(" OR ", "(", ")"));
        return Optional.of(isNegated ? negate(anyEqual) : anyEqual);
    }

    private String rewriteComparison(List<SqlNode> leftNodes, String operator, List<SqlNode> rightNodes) {
        List<List<SqlNode>> leftRow = splitList(leftNodes);
        List<List<SqlNode>> rightRow = splitList(rightNodes);
        if (leftRow.size() > 1 && leftRow.size() == rightRow.size() && operator.equals("=")) {
            return IntStream.range(0, leftRow.size())
                    .mapToObj(index -> rewriteComparison(leftRow.get(index), operator, rightRow.get(index)))
                    .collect(Collectors.joining(" AND ", "(", ")"));
        }
        Fragment left = rewriteOperand(leftNodes);
        Fragment right = rewriteOperand(rightNodes);
        String comparison = left.sql() + " " + operator + " " + right.sql();
        boolean isValueOnRight = right.hasIdentity()
                || (!left.hasIdentity() && !right.parameters().isEmpty());
        Fragment value = isValueOnRight ? right : left;
        Fragment column = isValueOnRight ? left : right;
        if (value.parameters().isEmpty() || leftRow.size() > 1 || rightRow.size() > 1) {
            return comparison;
        }
        if (!value.hasIdentity() || !(EQUAL.contains(operator) || NOT_EQUAL.contains(operator))) {
            return MySqlGuards.guardAgainstCoercion(comparison, column.sql(), value.sql());
        }
        String equality = MySqlGuards.buildExactEquality(
                markSafe(column).sql(), markSafe(value).sql());
        return NOT_EQUAL.contains(operator) ? negate(equality) : equality;
    }

    private Fragment rewriteOperand(List<SqlNode> nodes) {
        List<Fragment> fragments = new ArrayList<>();
        for (int index = 0; index < nodes.size(); index++) {
            fragments.add(
                    switch (nodes.get(index)) {
                        case Token token ->
                            new Fragment(
                                    token.text(), parameterKeys.contains(token.key()) ? List.of(token) : List.of());
                        case Group group ->
                            rewriteGroup(
                                    group,
                                    index == 0 ? "" : nodes.get(index - 1).key());
                    });
        }
        Fragment operand = Fragment.join(fragments);
        generatedCharacters += operand.sql().length();
        InvalidPropertyException.check(
                generatedCharacters <= MAX_GENERATED_CHARACTERS,
                property,
                "nests comparisons with parameters too deeply. Move the inner ones into a WITH clause.");
        // Arithmetic converts 7-eleven to 7.
        return nodes.stream().map(SqlNode::key).anyMatch(ARITHMETIC::contains) ? operand.withoutIdentities() : operand;
    }

    private Fragment rewriteGroup(Group group, String precedingKey) {
        List<SqlNode> children = group.children();
        Fragment content = rewriteClauses(children);
        boolean isCast = precedingKey.equals("cast") || precedingKey.equals("convert");
        if (isCast
                && content.hasIdentity()
                && children.stream().map(SqlNode::key).anyMatch(NUMERIC_TYPES::contains)) {
            content = guardNumericCast(children);
        }
        var fragment = new Fragment(group.open().text() + content.sql() + group.closingText(), content.parameters());
        if (isSubquery(group)) {
            return new Fragment(fragment.sql(), List.of());
        }
        boolean isFunctionCall = precedingKey.matches("[\\w.]+") && !COMPARISONS.contains(precedingKey);
        boolean keepsValue = group.key().equals("(") && (!isFunctionCall || VALUE_FUNCTIONS.contains(precedingKey));
        return keepsValue ? fragment : fragment.withoutIdentities();
    }

    /** Rewrites the content of {@code cast(value as type)} or {@code convert(value, type)}. */
    private Fragment guardNumericCast(List<SqlNode> nodes) {
        int valueLength = (int) nodes.stream()
                .takeWhile(node -> !DELIMITERS.contains(node.key()))
                .count();
        Fragment value = rewriteOperand(nodes.subList(0, valueLength));
        Fragment type = rewriteOperand(nodes.subList(valueLength, nodes.size()));
        return new Fragment(MySqlGuards.nullUnlessNumber(value.sql()) + type.sql(), value.parameters());
    }

    /** Returns the items of a parenthesized list, or none if the nodes are anything else. */
    private static List<List<SqlNode>> splitList(List<SqlNode> nodes) {
        List<List<SqlNode>> items = new ArrayList<>();
        if (nodes.size() == 1
                && nodes.getFirst() instanceof Group group
                && group.key().equals("(")
                && !isSubquery(group)) {
            items.add(new ArrayList<>());
            for (SqlNode node : group.children()) {
                if (node.key().equals(",")) {
                    items.add(new ArrayList<>());
                } else {
                    items.getLast().add(node);
                }
            }
        }
        return items;
    }

    private Fragment markSafe(Fragment fragment) {
        fragment.parameters().stream()
                .filter(MySqlComparisonRewriter::isIdentity)
                .forEach(safeIdentityUses::add);
        return fragment;
    }

    private static boolean isSubquery(Group group) {
        return group.children().stream().anyMatch(node -> node.key().equals("select"));
    }

    private static boolean isIdentity(Token parameter) {
        return Placeholder.IDENTITY_PARAMETERS.contains(parameter.key().substring(1));
    }

    private static boolean hasKey(List<SqlNode> nodes, int index, String key) {
        return index >= 0 && index < nodes.size() && nodes.get(index).key().equals(key);
    }

    private static String negate(String condition) {
        return "(NOT " + condition + ")";
    }

    private static Set<String> parseWords(String words) {
        return Set.of(words.split("\\s+"));
    }
}
