package com.example.lookupagent.api;

import com.example.lookupagent.error.ErrorCode;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Lists an endpoint's error codes for OpenAPI, besides those of every request. Without it, all codes are listed. */
@Retention(RetentionPolicy.RUNTIME)
public @interface ErrorCodes {
    ErrorCode[] value();
}
