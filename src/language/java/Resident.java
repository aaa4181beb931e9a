import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** javac as a resident compiler: see src/build/resident.rs. Each build gets a new compiler, in a JVM that is warm. */
final class Resident {
    public static void main(String[] unused) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        OutputStream nowhere = OutputStream.nullOutputStream();
        System.out.println();
        for (String request = requests.readLine(); request != null; request = requests.readLine()) {
            int status = javac.run(null, nowhere, nowhere, request.split("\0"));
            if (status > 1) {
                return; // Not an error in the source, so this JVM may be damaged.
            }
            System.out.println(status);
        }
    }
}
