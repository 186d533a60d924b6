package com.example.lookupagent.extension.cli;

/** The exit statuses of every command. */
final class ExitStatus {
    static final int PASSED = 0;
    static final int FAILED = 1;

    /** Also picocli's status for an invalid command line. */
    static final int COULD_NOT_RUN = 2;

    private ExitStatus() {}
}
