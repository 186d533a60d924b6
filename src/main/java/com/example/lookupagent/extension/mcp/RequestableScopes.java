package com.example.lookupagent.extension.mcp;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.tool.Tool;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.springframework.security.oauth2.jwt.Jwt;

/** Computes {@code scopes_supported}. An MCP client requests every scope in that list. */
final class RequestableScopes {
    private static final String PROBE_ID = "scope-probe";

    private RequestableScopes() {}

    /**
     * Returns the scopes without which a tool is not offered. A scope that a tool declares but does not require widens
     * the tool's results, as {@code scope-for-all} does. It is omitted even if another tool requires it.
     */
    static List<String> find(List<Tool<?>> tools) {
        Set<String> requiredScopes = new LinkedHashSet<>();
        Set<String> wideningScopes = new HashSet<>();
        for (Tool<?> tool : tools) {
            List<String> declaredScopes = tool.facts().scopes();
            if (!isOffered(tool, Set.copyOf(declaredScopes))) {
                continue;
            }
            for (String scope : declaredScopes) {
                Set<String> otherScopes = new HashSet<>(declaredScopes);
                otherScopes.remove(scope);
                if (isOffered(tool, otherScopes)) {
                    wideningScopes.add(scope);
                } else {
                    requiredScopes.add(scope);
                }
            }
        }
        requiredScopes.removeAll(wideningScopes);
        return List.copyOf(requiredScopes);
    }

    /** Probes with a caller whose token value is withheld, like that of every MCP client. */
    private static boolean isOffered(Tool<?> tool, Set<String> scopes) {
        Jwt token = Jwt.withTokenValue(Caller.WITHHELD)
                .header("typ", "JWT")
                .subject(PROBE_ID)
                .build();
        try {
            return tool.isOfferedTo(new Caller(PROBE_ID, PROBE_ID, PROBE_ID, scopes, token));
        } catch (RuntimeException e) {
            return false; // A Java tool may rely on a claim that the probe's token does not have.
        }
    }
}
