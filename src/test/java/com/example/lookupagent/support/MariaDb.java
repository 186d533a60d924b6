package com.example.lookupagent.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;

/** A real MariaDB from PATH, or the MySQL server at -Dmysqld=PATH, with an empty database "shop". */
public final class MariaDb implements AutoCloseable {
    public static final boolean IS_MYSQL = System.getProperty("mysqld") != null;

    private final Path directory;
    private final Process server;
    private final int port;

    public MariaDb(Class<?> testClass) throws IOException, InterruptedException {
        String program = IS_MYSQL
                ? System.getProperty("mysqld")
                : ExternalPrograms.require(testClass, "mariadbd").getPath();
        String installer = IS_MYSQL
                ? program
                : ExternalPrograms.require(testClass, "mariadb-install-db").getPath();
        directory = Files.createTempDirectory("mariadb");
        try (var socket = new ServerSocket(0)) {
            port = socket.getLocalPort();
        }
        Process installation = IS_MYSQL
                ? startProcess(installer, "--initialize-insecure")
                : startProcess(installer, "--auth-root-authentication-method=normal", "--skip-test-db");
        assertThat(installation.waitFor()).isZero();
        server = startProcess(
                program,
                "--port=" + port,
                "--bind-address=127.0.0.1",
                "--socket=" + directory.resolve("socket"),
                "--loose-mysqlx=OFF");
        try {
            Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .untilAsserted(() -> run("", "create database shop character set utf8mb4"));
        } catch (ConditionTimeoutException e) {
            close(); // The constructor fails, so the caller cannot close this instance.
            throw e;
        }
    }

    public String url() {
        return "jdbc:mysql://127.0.0.1:" + port + "/shop";
    }

    public void run(String sql) {
        run("shop", sql);
    }

    /** Returns a client that connects as root, outside the service's connection pool. */
    public JdbcTemplate getAdminClient() {
        return createClient("shop");
    }

    private void run(String database, String sql) {
        createClient(database).execute(sql);
    }

    private JdbcTemplate createClient(String database) {
        String url = "jdbc:mariadb://127.0.0.1:" + port + "/" + database + "?user=root&allowMultiQueries=true";
        return new JdbcTemplate(new DriverManagerDataSource(url));
    }

    private Process startProcess(String program, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                program, "--no-defaults", "--datadir=" + directory, "--user=" + System.getProperty("user.name")));
        command.addAll(List.of(options));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    @Override
    public void close() throws IOException {
        server.destroyForcibly().onExit().join();
        FileSystemUtils.deleteRecursively(directory);
    }
}
