package io.bloomkit.examples.flink;

import java.io.Serializable;

/** A user's visit to a page, at a time in milliseconds since 1970. */
public record Visit(String user, String page, long millis) implements Serializable {}
