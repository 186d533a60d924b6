package com.example.lookupagent.support;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.springframework.core.io.ClassPathResource;

/**
 * An embedded PostgreSQL server loaded with sample.sql and fixture.sql. The service's role has write privileges, so
 * that tests can verify that the service itself enforces read-only access.
 */
public final class Database implements AutoCloseable {
    private final EmbeddedPostgres postgres;

    public Database() {
        try {
            postgres = EmbeddedPostgres.builder()
                    .setLocaleConfig("locale", "C")
                    .setRegisterShutdownHook(true)
                    .start();
            for (String script : List.of("sample.sql", "fixture.sql")) {
                run(new ClassPathResource(script).getContentAsString(StandardCharsets.UTF_8));
            }
            run("create role agent login superuser");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return postgres.getPort();
    }

    public static String url(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    }

    public void run(String sql) {
        try (Connection connection = postgres.getPostgresDatabase().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() throws IOException {
        postgres.close();
    }
}
