/**
 * Conversation tokens and erasure. The client holds a conversation as an encrypted token, so the service stores none and
 * any replica can continue it.
 */
@NullMarked
package com.example.lookupagent.conversation;

import org.jspecify.annotations.NullMarked;
