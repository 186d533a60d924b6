package com.example.lookupagent.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Locates executables that some tests need and that the JDK does not include. */
public final class ExternalPrograms {
    private ExternalPrograms() {}

    /**
     * Returns the first executable on PATH that has one of {@code names}. If there is none, skips the test and prints
     * the reason, or fails it when -Dprograms.required is set.
     */
    public static File require(Class<?> testClass, String... names) {
        Optional<File> executable = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .flatMap(directory -> Stream.of(names).map(name -> new File(directory, name)))
                .filter(File::canExecute)
                .findFirst();
        String skipReason =
                testClass.getSimpleName() + " is skipped: it needs " + String.join(" or ", names) + " on PATH.";
        if (executable.isEmpty()) {
            assertThat(Boolean.getBoolean("programs.required")).as(skipReason).isFalse();
            // Bypasses Surefire's output redirection, so that the reason appears in the build log.
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8).println(skipReason);
        }
        return executable.orElseGet(() -> Assumptions.abort(skipReason));
    }
}
