package io.onefold.s3.internal.calls;

import static java.util.Objects.requireNonNull;

import io.onefold.core.OnefoldException;
import io.onefold.core.SessionExpiredException;
import io.onefold.core.StoreFullException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.s3.internal.access.Gates;
import io.onefold.s3.internal.access.Visitor;
import io.onefold.s3.internal.auth.Authenticator;
import io.onefold.s3.internal.auth.Caller;
import io.onefold.s3.internal.http.ClientException;
import io.onefold.s3.internal.http.Exchange;
import io.onefold.s3.internal.http.HttpHandler;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.post.PostUpload;
import io.onefold.s3.internal.wire.Domains;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Takes each request through parsing, authentication, routing and the access check, and turns failures into errors. */
public final class Dispatcher implements HttpHandler {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final String REQUEST_ID = "requestId";

    private final Routes routes = new Routes();
    private final Call.Shared shared;
    private final Domains domains;
    private final Authenticator authenticator;
    private final List<RequestObserver> observers;

    public Dispatcher(
            ObjectStore store,
            @Nullable String region,
            Domains domains,
            Authenticator authenticator,
            Admission admission,
            List<RequestObserver> observers) {
        this.shared = new Call.Shared(new Gates(store), authenticator, admission, region);
        this.domains = domains;
        this.authenticator = authenticator;
        this.observers = List.copyOf(observers);
    }

    @Override
    public void handle(Exchange exchange) throws IOException {
        Trail trail = new Trail();
        String requestId = trail.requestId();
        S3Error error = null;
        MDC.put(REQUEST_ID, requestId);
        try {
            S3Request request = new S3Request(exchange.request(), domains);
            Route route = routes.find(request);
            trail.routed(route);
            answer(route, request, exchange, trail);
        } catch (IOException | RuntimeException failure) {
            error = explain(failure, trail.callName(), requestId);
            trail.failed(error);
            // Once a response has begun, leaving it unfinished is the only way to tell the client.
            if (exchange.status() == 0) {
                exchange.send(Stamps.add(error.toResponse(requestId), requestId));
            }
        } finally {
            for (RequestObserver observer : observers) {
                observer.finished(trail, exchange);
            }
            if (LOG.isDebugEnabled()) {
                LOG.debug(
                        "{} {} from {}: {}",
                        trail.callName(),
                        requestId,
                        exchange.remoteAddress().getHostAddress(),
                        error == null ? exchange.status() : error.code());
            }
            MDC.remove(REQUEST_ID);
        }
    }

    private void answer(Route route, S3Request request, Exchange exchange, Trail trail) throws IOException {
        Gates.Gate gate = route.needsBucket() ? findGate(request) : null;
        if (route.equals(Routes.PREFLIGHT)) {
            // A browser signs none, even for a presigned URL.
            exchange.send(Stamps.add(requireNonNull(gate).cors().preflight(request), trail.requestId()));
            return;
        }
        if (gate != null) {
            gate.cors().headersFor(request).forEach(exchange::addToEveryResponse);
        }
        Route.Handler handler = route.handler();
        S3Request effective = request;
        Route understanding = route;
        Caller caller;
        if (route.equals(Routes.FORM)) {
            route.requireUnderstood(request);
            PostUpload form = PostUpload.accept(request, exchange.body(), authenticator, InstantSource.system());
            effective = form.request();
            understanding = Routes.FORM_FIELDS;
            caller = form.caller();
            handler = call -> Writes.post(call, form);
        } else {
            caller = authenticator.authenticate(request);
        }
        Visitor visitor = new Visitor(effective, caller, exchange.remoteAddress(), exchange.tlsProtocol());
        trail.authenticated(visitor);
        try (Call call = new Call(shared, visitor, gate, exchange, trail)) {
            understanding.requireUnderstood(effective);
            if (route.action() != null) {
                call.require(route.action());
            }
            handler.answer(call);
        }
    }

    /** A wrong key or clock is the more useful thing to hear of than a missing bucket. */
    private Gates.Gate findGate(S3Request request) throws IOException {
        try {
            return shared.gates().of(request.bucket());
        } catch (ObjectStoreException missing) {
            authenticator.authenticate(request);
            throw missing;
        }
    }

    private static S3Error explain(Exception failure, String callName, String requestId) {
        return switch (failure) {
            case S3Error error -> error;
            case ObjectStoreException refused -> Descriptions.refusal(refused);
            case ClientException client ->
                switch (client.fault()) {
                    case CLOSED -> ErrorCode.INCOMPLETE_BODY.error("The connection ended before the body did.");
                    case BROKE_FRAMING ->
                        ErrorCode.INCOMPLETE_BODY.error("The body's chunked transfer encoding is not valid.");
                    case STALLED -> ErrorCode.REQUEST_TIMEOUT.error("The body did not arrive in time.");
                };
            case SessionExpiredException expired ->
                ErrorCode.SLOW_DOWN.error("Collections kept overtaking the request. Nothing was changed; try again.");
            case StoreUnavailableException unavailable -> {
                LOG.debug("{} {} failed: {}", callName, requestId, unavailable.getMessage());
                yield ErrorCode.SERVICE_UNAVAILABLE
                        .error("Too much of the cluster cannot be reached. Try again.")
                        .header("Retry-After", "1");
            }
            case StoreFullException full -> {
                LOG.warn("{} {} failed: {}", callName, requestId, full.getMessage());
                yield ErrorCode.INSUFFICIENT_CAPACITY.error("The server's disk is full. Nothing was changed.");
            }
            default -> {
                if (failure instanceof OnefoldException) {
                    LOG.error("{} {} failed: {}", callName, requestId, failure.getMessage());
                } else {
                    LOG.error("{} {} failed", callName, requestId, failure);
                }
                yield ErrorCode.INTERNAL_ERROR.error(
                        "The server failed. Its log has the cause, under this request's id.");
            }
        };
    }

    @Override
    public Response refuse(Refusal refusal) {
        S3Error error = switch (refusal) {
            case MALFORMED -> ErrorCode.BAD_REQUEST.error("The request is not valid HTTP/1.1.");
            case TARGET_TOO_LONG -> ErrorCode.INVALID_URI.error("The request line is longer than 16 KiB.");
            case HEADERS_TOO_LARGE ->
                ErrorCode.REQUEST_HEADER_SECTION_TOO_LARGE.error("The headers are larger than 16 KiB.");
            case UNKNOWN_TRANSFER_ENCODING -> ErrorCode.NOT_IMPLEMENTED.error("The only transfer encoding is chunked.");
            case NOT_TLS -> ErrorCode.BAD_REQUEST.error("This port speaks TLS. Use https:// in the endpoint.");
            case TOO_MANY_CONNECTIONS -> Admission.slowDown("connections");
        };
        String requestId = Stamps.newRequestId();
        return Stamps.add(error.toResponse(requestId), requestId);
    }
}
