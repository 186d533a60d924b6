package com.example.lookupagent.extension.cli.support;

/** A command cannot run. The message is printed without a stack trace, and says what to change. */
public final class CommandException extends RuntimeException {
    public CommandException(String message) {
        super(message);
    }
}
