package com.example.lookupagent.extension.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.tool.Result;
import com.example.lookupagent.tool.Tool;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class RequestableScopesTest {
    record NoArguments() {}

    private static Tool<?> createTool(Predicate<Caller> isOffered, String... declaredScopes) {
        return new Tool<NoArguments>("stub", "A stub.", NoArguments.class) {
            @Override
            public boolean isOfferedTo(Caller caller) {
                return isOffered.test(caller);
            }

            @Override
            public Result run(NoArguments arguments, Caller caller) {
                return Result.NOT_FOUND;
            }

            @Override
            public Facts facts() {
                return new Facts(List.of(), List.of(declaredScopes), /* hasExactIds= */ false);
            }
        };
    }

    @Test
    void listsEveryRequiredScopeAndNoOther() {
        Tool<?> tool = createTool(caller -> caller.has("read") && caller.has("shop"), "read:all", "read", "shop");

        assertThat(RequestableScopes.find(List.of(tool, tool))).containsExactly("read", "shop");
    }

    @Test
    void omitsRequiredScopeThatWidensAnotherTool() {
        Tool<?> staffTool = createTool(caller -> caller.has("read:all"), "read:all");
        Tool<?> customerTool = createTool(_ -> true, "read:all");

        assertThat(RequestableScopes.find(List.of(staffTool, customerTool))).isEmpty();
    }

    @Test
    void omitsScopesOfToolThatForwardsTheToken() {
        Tool<?> tool = createTool(caller -> caller.has("read") && caller.hasBearerToken(), "read", "read:all");

        assertThat(RequestableScopes.find(List.of(tool))).isEmpty();
    }

    @Test
    void skipsToolThatThrowsForMissingClaim() {
        Tool<?> tool = createTool(
                caller -> Objects.requireNonNull(caller.claim("tier")).equals("gold"), "read");

        assertThat(RequestableScopes.find(List.of(tool))).isEmpty();
    }
}
