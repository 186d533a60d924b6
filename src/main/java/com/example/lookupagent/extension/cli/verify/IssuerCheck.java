package com.example.lookupagent.extension.cli.verify;

import com.example.lookupagent.dependency.CheckResult;
import com.example.lookupagent.dependency.Dependency;
import com.example.lookupagent.dependency.DependencyProvider;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.proc.BadJWSException;
import com.nimbusds.jose.util.Base64URL;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Lazy;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtDecoderInitializationException;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.stereotype.Component;

/**
 * Checks that the service's own decoder gets a usable key from the issuer. It decodes a token with an invalid signature,
 * which is rejected for that reason only if there is a key to verify it with. The token is not sent anywhere.
 */
@Lazy
@Component
class IssuerCheck implements DependencyProvider {
    private static final String JWT_PREFIX = "spring.security.oauth2.resourceserver.jwt.";

    private final ObjectProvider<JwtDecoder> decoderProvider;

    IssuerCheck(ObjectProvider<JwtDecoder> decoderProvider) {
        this.decoderProvider = decoderProvider;
    }

    @Override
    public List<Dependency> getDependencies() {
        return List.of(new Dependency.Server("issuer", this::checkKeys));
    }

    private CheckResult checkKeys() {
        JwtDecoder decoder = decoderProvider.getIfAvailable();
        if (decoder == null) {
            return CheckResult.skip("No issuer is configured.");
        }
        try {
            return JWSAlgorithm.Family.SIGNATURE.stream()
                    .filter(algorithm -> hasKey(decoder, algorithm))
                    .findFirst()
                    .map(algorithm -> CheckResult.pass("The issuer has a key for " + algorithm + "."))
                    .orElseGet(() -> CheckResult.fail("The issuer has no key for an accepted algorithm. Check "
                            + JWT_PREFIX + "jwk-set-uri and jws-algorithms."));
        } catch (JwtException | JwtDecoderInitializationException e) {
            return CheckResult.fail(
                    "The issuer's keys cannot be fetched. Check " + JWT_PREFIX + "issuer-uri and jwk-set-uri.");
        }
    }

    private static boolean hasKey(JwtDecoder decoder, JWSAlgorithm algorithm) {
        String token = new JWSHeader(algorithm).toBase64URL() + "." + Base64URL.encode("{}") + "."
                + Base64URL.encode("invalid");
        try {
            decoder.decode(token);
        } catch (BadJwtException e) {
            return e.getCause() instanceof BadJWSException;
        }
        throw new IllegalStateException("The JwtDecoder accepted a token with an invalid signature");
    }
}
