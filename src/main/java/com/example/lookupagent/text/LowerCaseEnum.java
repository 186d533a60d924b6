package com.example.lookupagent.text;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** An enum whose constants are serialized in lower case, in JSON, logs and metric labels. */
public interface LowerCaseEnum {
    String name();

    @JsonValue
    default String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
