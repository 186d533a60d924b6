package com.example.lookupagent.extension.mcp;

import com.example.lookupagent.error.ErrorCode;
import com.example.lookupagent.error.ProblemException;
import com.example.lookupagent.security.Caller;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.server.resource.InvalidBearerTokenException;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationToken;
import org.springframework.security.web.AuthenticationEntryPoint;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;

/**
 * Confines an MCP client's token to /mcp. There it hides the token's value from tools, because MCP forbids token
 * passthrough. On any other path it rejects a token that has none of the API's audiences.
 */
class McpTokenFilter extends OncePerRequestFilter {
    private final List<String> apiAudiences;
    private final AuthenticationEntryPoint entryPoint;
    private final HandlerExceptionResolver exceptionResolver;

    McpTokenFilter(
            List<String> apiAudiences,
            AuthenticationEntryPoint entryPoint,
            HandlerExceptionResolver exceptionResolver) {
        this.apiAudiences = apiAudiences;
        this.entryPoint = entryPoint;
        this.exceptionResolver = exceptionResolver;
    }

    static boolean isMcpRequest(HttpServletRequest request) {
        return request.getServletPath().equals(McpProperties.PATH);
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        SecurityContext context = SecurityContextHolder.getContext();
        if (context.getAuthentication() instanceof JwtAuthenticationToken authentication) {
            if (isMcpRequest(request)) {
                context.setAuthentication(removeTokenValue(authentication));
            } else if (!hasApiAudience(authentication.getToken())) {
                entryPoint.commence(request, response, new InvalidBearerTokenException("The token is not valid"));
                exceptionResolver.resolveException(
                        request, response, null, new ProblemException(ErrorCode.UNAUTHENTICATED));
                return;
            }
        }
        chain.doFilter(request, response);
    }

    private boolean hasApiAudience(Jwt token) {
        return !Collections.disjoint(Objects.requireNonNull(token.getAudience()), apiAudiences);
    }

    private static JwtAuthenticationToken removeTokenValue(JwtAuthenticationToken authentication) {
        Jwt token = authentication.getToken();
        var claimsOnly = new Jwt(
                Caller.WITHHELD, token.getIssuedAt(), token.getExpiresAt(), token.getHeaders(), token.getClaims());
        return new JwtAuthenticationToken(claimsOnly, authentication.getAuthorities(), authentication.getName());
    }
}
