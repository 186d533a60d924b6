package com.example.lookupagent.tool.declared;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Numbers;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Decides which rows of a source a caller may see. */
public sealed interface AccessRule {
    boolean permits(Caller caller, Row row);

    /** Returns the rule for the keys {@code owner} and {@code scope-for-all}, each of which is empty if it is not set. */
    static AccessRule of(String ownerColumn, String scopeForAll) {
        return ownerColumn.isEmpty()
                ? new AllRows()
                : new OwnRows(ownerColumn, scopeForAll.isEmpty() ? null : scopeForAll);
    }

    /** Every caller who is offered the tool sees every row. */
    record AllRows() implements AccessRule {
        @Override
        public boolean permits(Caller caller, Row row) {
            return true;
        }
    }

    /**
     * A caller sees the rows whose owner equals their customer id.
     *
     * @param column the owner column
     * @param scopeForAll a scope that grants access to every row, or null
     */
    record OwnRows(String column, @Nullable String scopeForAll) implements AccessRule {
        private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

        @Override
        public boolean permits(Caller caller, Row row) {
            if (scopeForAll != null && caller.has(scopeForAll)) {
                return true;
            }
            String customer = caller.customer();
            return customer != null && isOwner(customer, row);
        }

        /** Compares by value: numbers numerically, a UUID or a case-insensitive type in any letter case, other text exactly. */
        private boolean isOwner(String customer, Row row) {
            JsonNode value = row.getValue(column);
            String owner = value.isNull() ? "" : value.asString("");
            if (owner.isEmpty()) {
                return false;
            }
            if (owner.equals(customer)) {
                return true;
            }
            if (value.isNumber()) {
                return Numbers.parseIdentity(customer)
                        .filter(number -> number.compareTo(value.decimalValue()) == 0)
                        .isPresent();
            }
            boolean ignoresCase =
                    row.isCaseInsensitive(column) || UUID.matcher(owner).matches();
            return ignoresCase && equalsInBothCases(owner, customer);
        }

        /** {@link String#equalsIgnoreCase} would match the Turkish ı with i, and the Kelvin sign with K. */
        private static boolean equalsInBothCases(String first, String second) {
            return first.toLowerCase(Locale.ROOT).equals(second.toLowerCase(Locale.ROOT))
                    && first.toUpperCase(Locale.ROOT).equals(second.toUpperCase(Locale.ROOT));
        }
    }
}
