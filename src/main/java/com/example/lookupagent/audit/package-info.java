/** The audit log, with one line for each question, erasure and feedback, and the queue that keeps logging from blocking. */
@NullMarked
package com.example.lookupagent.audit;

import org.jspecify.annotations.NullMarked;
