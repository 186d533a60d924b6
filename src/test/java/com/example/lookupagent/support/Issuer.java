package com.example.lookupagent.support;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A stub JWT issuer that generates an RSA key and serves its JWK set. */
public final class Issuer implements AutoCloseable {
    public final AtomicInteger jwksRequestCount = new AtomicInteger();
    private final com.nimbusds.jose.jwk.RSAKey key;
    private final LoopbackServer server;

    public Issuer() {
        try {
            key = new RSAKeyGenerator(2048).keyID("1").generate();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        server = new LoopbackServer(exchange -> {
            jwksRequestCount.incrementAndGet();
            LoopbackServer.send(exchange, "application/json", new JWKSet(key).toString());
        });
    }

    public String url() {
        return server.url();
    }

    public String token(String subject, String scopes) {
        return token("JWT", claims -> claims.subject(subject).claim("scope", scopes));
    }

    public String token(String type, Consumer<JWTClaimsSet.Builder> claimsCustomizer) {
        var claims = new JWTClaimsSet.Builder()
                .issuer(url())
                .audience("lookup-agent")
                .subject("customer-1")
                .claim("exp", Instant.now().plusSeconds(3600).getEpochSecond());
        claimsCustomizer.accept(claims);
        var header = new JWSHeader.Builder(JWSAlgorithm.RS256).keyID("1").type(new JOSEObjectType(type));
        var jwt = new SignedJWT(header.build(), claims.build());
        try {
            jwt.sign(new RSASSASigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return jwt.serialize();
    }

    @Override
    public void close() {
        server.close();
    }
}
