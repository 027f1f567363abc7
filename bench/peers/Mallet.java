import cc.mallet.topics.ParallelTopicModel;
import cc.mallet.types.*;
import java.nio.file.*;
import java.util.Arrays;

/**
 * Arguments: CORPUS K WORDS ALPHA ETA SWEEPS... After each number of sweeps, prints a line with the
 * seconds so far and then the counts by word and topic.
 */
public class Mallet {
  public static void main(String[] args) throws Exception {
    int k = Integer.parseInt(args[1]), words = Integer.parseInt(args[2]);
    Alphabet alphabet = new Alphabet();
    for (int word = 0; word < words; word++) alphabet.lookupIndex(word);
    InstanceList corpus = new InstanceList(alphabet, null);
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      int[] tokens = Arrays.stream(line.split(" ")).mapToInt(Integer::parseInt).toArray();
      corpus.add(new Instance(new FeatureSequence(alphabet, tokens), null, null, null));
    }
    var model = new ParallelTopicModel(k, k * Double.parseDouble(args[3]), Double.parseDouble(args[4]));
    model.setRandomSeed(1);
    model.setOptimizeInterval(0);
    model.setTopicDisplay(0, 0);
    model.printLogLikelihood = false;
    model.addInstances(corpus);

    double seconds = 0;
    for (int i = 5, done = 0; i < args.length; done = Integer.parseInt(args[i++])) {
      model.setNumIterations(Integer.parseInt(args[i]) - done);
      // Each call restarts the generator, so it needs a seed of its own.
      model.setRandomSeed(i);
      long began = System.nanoTime();
      model.estimate();
      seconds += (System.nanoTime() - began) / 1e9;
      StringBuilder line = new StringBuilder().append(seconds);
      for (int[] packed : model.typeTopicCounts) {
        int[] counts = new int[k];
        for (int entry : packed) counts[entry & model.topicMask] += entry >> model.topicBits;
        for (int count : counts) line.append(' ').append(count);
      }
      System.out.println(line);
    }
  }
}
