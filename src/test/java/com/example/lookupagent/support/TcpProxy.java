package com.example.lookupagent.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** A TCP proxy in front of a test server. It injects connection faults and counts open connections. */
public final class TcpProxy {
    private final Set<Socket> openSockets = ConcurrentHashMap.newKeySet();
    private final ServerSocket listener;
    private final AtomicReference<Consumer<Socket>> nextResponseFault = new AtomicReference<>();
    private volatile boolean down;

    public TcpProxy(int targetPort) {
        try {
            listener = new ServerSocket(0, 512, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        runInBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                if (down) {
                    reset(client);
                    continue;
                }
                Socket server = new Socket(InetAddress.getLoopbackAddress(), targetPort);
                client.setTcpNoDelay(true);
                server.setTcpNoDelay(true);
                openSockets.add(client);
                runInBackground(() -> {
                    try (client;
                            server) {
                        return client.getInputStream().transferTo(server.getOutputStream());
                    } finally {
                        openSockets.remove(client);
                    }
                });
                runInBackground(() -> forwardResponse(server, client));
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    public int openConnections() {
        return openSockets.size();
    }

    /** Resets all open connections. While {@code down} is true, new connections are reset too. */
    public void setDown(boolean down) {
        this.down = down;
        closeConnections();
    }

    public void setUp() {
        down = false;
    }

    public void closeConnections() {
        openSockets.forEach(TcpProxy::reset);
        openSockets.clear();
    }

    /** Resets the connection of the next response after its headers and up to 20 bytes of its body. */
    public void resetDuringNextResponse() {
        nextResponseFault.set(TcpProxy::reset);
    }

    /** Stalls the next response after its headers and up to 20 bytes of its body. The connection stays open. */
    public void stallDuringNextResponse() {
        nextResponseFault.set(socket -> {});
    }

    private Void forwardResponse(Socket server, Socket client) throws IOException, InterruptedException {
        byte[] buffer = new byte[16_384];
        for (int length; (length = server.getInputStream().read(buffer)) > 0; ) {
            Consumer<Socket> fault = nextResponseFault.getAndSet(null);
            if (fault != null) {
                int bodyOffset = new String(buffer, 0, length, StandardCharsets.ISO_8859_1).indexOf("\r\n\r\n") + 4;
                client.getOutputStream().write(buffer, 0, Math.min(length, bodyOffset + 20));
                Thread.sleep(100); // A reset would discard what the client has not read yet.
                fault.accept(client);
                return null;
            }
            client.getOutputStream().write(buffer, 0, length);
        }
        client.close();
        return null;
    }

    private static void reset(Socket socket) {
        try (socket) {
            socket.setSoLinger(true, 0);
        } catch (IOException e) {
            // The socket is already closed.
        }
    }

    private static void runInBackground(Callable<?> task) {
        Thread thread = new Thread(new FutureTask<>(task));
        thread.setDaemon(true);
        thread.start();
    }
}
