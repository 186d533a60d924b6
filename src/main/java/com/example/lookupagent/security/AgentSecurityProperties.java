package com.example.lookupagent.security;

import com.example.lookupagent.error.InvalidPropertyException;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The claims that identify a caller, and the origins that CORS allows.
 *
 * @param customerClaim the claim that is compared with a row's owner
 * @param tenantClaim a claim that every token must have and every query must use; none by default
 * @param allowedOrigins the origins whose pages may call the API; none by default
 */
@ConfigurationProperties("agent.security")
public record AgentSecurityProperties(
        @DefaultValue("sub") String customerClaim,
        @DefaultValue("") String tenantClaim,
        @DefaultValue List<String> allowedOrigins) {
    public AgentSecurityProperties {
        customerClaim = InvalidPropertyException.requireUnquoted(
                "agent.security.customer-claim",
                InvalidPropertyException.requireValue("agent.security.customer-claim", customerClaim));
        tenantClaim = InvalidPropertyException.requireUnquoted("agent.security.tenant-claim", tenantClaim);
    }

    public boolean hasTenants() {
        return !tenantClaim.isEmpty();
    }
}
