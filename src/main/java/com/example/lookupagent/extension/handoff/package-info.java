/** Optional: hands a conversation to a person through a signed webhook. Start reading at {@code WebhookHandoffHandler}. */
@NullMarked
package com.example.lookupagent.extension.handoff;

import org.jspecify.annotations.NullMarked;
