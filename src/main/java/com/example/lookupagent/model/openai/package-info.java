/**
 * The Responses API adapter, and the SDK client that the rollback and routing extensions share.
 *
 * <p>Requests and responses use the types of openai-java. {@link com.example.lookupagent.model.openai.SdkJson} reads
 * response fields that a compatible server may omit.
 */
@NullMarked
package com.example.lookupagent.model.openai;

import org.jspecify.annotations.NullMarked;
