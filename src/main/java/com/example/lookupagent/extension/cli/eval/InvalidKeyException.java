package com.example.lookupagent.extension.cli.eval;

/** A key of the mapping that is being read has an invalid value. {@link CaseFileReader} adds the line. */
final class InvalidKeyException extends IllegalArgumentException {
    private final String key;

    private InvalidKeyException(String key, String problem) {
        super(problem);
        this.key = key;
    }

    static void check(boolean condition, String key, String problem) {
        if (!condition) {
            throw new InvalidKeyException(key, problem);
        }
    }

    String getKey() {
        return key;
    }
}
