package com.example.lookupagent.conversation;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Folding;
import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEDecrypter;
import com.nimbusds.jose.JWEEncrypter;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.KeyLengthException;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts and authenticates bytes as a JWE, with AES-256-GCM. The first key encrypts, and any key decrypts. */
final class TokenCipher {
    private static final String PROPERTY = "agent.conversation.keys";
    private static final JWEHeader HEADER = new JWEHeader(JWEAlgorithm.DIR, EncryptionMethod.A256GCM);

    private static final String HMAC_ALGORITHM = "HmacSHA256";

    private final SecretKeySpec hmacKey;
    private final JWEEncrypter encrypter;
    private final List<JWEDecrypter> decrypters = new ArrayList<>();

    TokenCipher(List<String> configuredKeys) {
        // A Secret often holds one key a line.
        List<String> keys = Stream.of(
                        Folding.trim(String.join(",", configuredKeys)).split("[,\\s]+"))
                .filter(key -> !key.isEmpty())
                .toList();
        InvalidPropertyException.check(
                !keys.isEmpty(), PROPERTY, "is required. Make a key with: openssl rand -base64 32");
        try {
            hmacKey = new SecretKeySpec(decodeKey(keys.getFirst()), HMAC_ALGORITHM);
            encrypter = new DirectEncrypter(decodeKey(keys.getFirst()));
            for (String key : keys) {
                decrypters.add(new DirectDecrypter(decodeKey(key)));
            }
        } catch (KeyLengthException | IllegalArgumentException e) {
            throw new InvalidPropertyException(
                    PROPERTY, "must hold 256-bit keys in base64. Make one with: openssl rand -base64 32");
        }
    }

    String encrypt(byte[] content) {
        try {
            var jwe = new JWEObject(HEADER, new Payload(content));
            jwe.encrypt(encrypter);
            return jwe.serialize();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the HMAC-SHA256 of the text under the first key, as 64 hexadecimal digits. */
    String computeHmac(String text) {
        try {
            Mac mac = Mac.getInstance(HMAC_ALGORITHM);
            mac.init(hmacKey);
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(StandardCharsets.UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns empty unless one of the keys encrypted exactly this token. */
    Optional<byte[]> decrypt(String token) {
        // Every valid token has the same header, so an untrusted header is never parsed.
        if (!token.startsWith(HEADER.toBase64URL() + "..")) {
            return Optional.empty();
        }
        return decrypters.stream().flatMap(key -> decrypt(token, key).stream()).findFirst();
    }

    private static Optional<byte[]> decrypt(String token, JWEDecrypter key) {
        try {
            JWEObject jwe = JWEObject.parse(token);
            jwe.decrypt(key);
            // Base64 decoders skip stray characters and spare bits. A token that differs in those was not issued here.
            boolean isCanonical = Stream.of(jwe.getIV(), jwe.getCipherText(), jwe.getAuthTag())
                    .allMatch(part -> Base64.getUrlEncoder()
                            .withoutPadding()
                            .encodeToString(Base64.getUrlDecoder().decode(part.toString()))
                            .equals(part.toString()));
            return isCanonical ? Optional.of(jwe.getPayload().toBytes()) : Optional.empty();
        } catch (ParseException | JOSEException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static byte[] decodeKey(String key) throws KeyLengthException {
        byte[] bytes = Base64.getDecoder().decode(key);
        if (bytes.length != 32) {
            throw new KeyLengthException(256, EncryptionMethod.A256GCM);
        }
        return bytes;
    }
}
