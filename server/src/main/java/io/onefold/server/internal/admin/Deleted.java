package io.onefold.server.internal.admin;

/** The reply to {@link Route#DELETE_OBJECTS}: how many of the keys were there. */
record Deleted(int deleted) {}
