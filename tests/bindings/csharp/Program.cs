using System.Diagnostics;
using System.Globalization;
using Npc;

switch (args[0])
{
    case "play":
        Play(args[1], args[2], args[3..]);
        break;
    case "crowd":
        Crowd(int.Parse(args[1], CultureInfo.InvariantCulture));
        break;
    default:
        Promises.KeepAll();
        break;
}

// Does what cpp/play.cpp does.
static void Play(string scenePath, string savePath, string[] otherSaves)
{
    static void Run(World world)
    {
        int arrivals = 0;
        world.Arrived += _ => ++arrivals;
        for (int frame = 0; frame < 600; ++frame) world.Update(1.0 / 60);
        Console.WriteLine($"state {world.StateHash():x} after {arrivals} arrivals");
    }

    using Scene scene = Scene.Load(scenePath, new SceneOptions { Tag = 7 });
    World first = scene.World;
    AgentId thief = scene.Agent("Zoë");
    AgentId dog = first.Spawn(new AgentDef { Position = new Point(5.5f, 1.5f), Radius = 0.25f, Tags = ["dog"], Name = "Rex" });
    first.Order(thief, "take purse, go to Café, say Voilà");
    first.Order(dog, new Routine
    {
        Steps = [new GoTo { Target = new Point(5.5f, 5.5f) }, new Follow { Target = thief, Distance = 1.5f, Run = true }],
    });
    first.SetFact("raining", true);
    Run(first);
    File.WriteAllBytes(savePath, first.Save());

    foreach (string path in otherSaves)
    {
        using Scene other = Scene.Load(scenePath, new SceneOptions { Tag = 7 });
        other.Restore(File.ReadAllBytes(path));
        Run(other.World);
    }
}

// Does what cpp/crowd.cpp does.
static void Crowd(int side)
{
    using var world = new World(new WorldDef { Seed = 1, Tag = 7 });
    for (int i = 0; i < side * side; ++i)
    {
        AgentId id = world.Spawn(new AgentDef { Position = new Point(3 * (i % side), 3 * (i / side)) });
        world.Order(id, new Wander { Radius = 15, ShortestPause = 0, LongestPause = 0 });
    }
    world.RunFor(2);

    const int Frames = 600;
    double sum = 0;
    int arrivals = 0;
    world.Arrived += _ => ++arrivals;
    var watch = Stopwatch.StartNew();
    for (int frame = 0; frame < Frames; ++frame)
    {
        world.Update(1.0 / 60);
        foreach (ref readonly Agent agent in world.Agents()) sum += agent.Position.X;
    }
    Console.WriteLine($"{watch.Elapsed.TotalMilliseconds / Frames:F4} {sum:F0}/{arrivals}");
}
