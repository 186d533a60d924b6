/** The HTTP API: controllers, server-sent events, error responses and the OpenAPI description. */
@NullMarked
package com.example.lookupagent.api;

import org.jspecify.annotations.NullMarked;
