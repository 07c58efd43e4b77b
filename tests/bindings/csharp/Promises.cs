using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using Npc;

// What docs/csharp.md promises. Each public method is a test, since no test framework comes with the SDK.
internal static class Promises
{
    internal static void KeepAll()
    {
        foreach (MethodInfo test in typeof(Promises).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            test.Invoke(null, null);
            Console.WriteLine($"passed: {test.Name}");
        }
    }

    public static void ASteadyFrameMakesNoGarbage()
    {
        using var world = new World();
        AgentId player = world.Spawn(new AgentDef { Position = new Point(-9, 0) });
        AgentId dog = world.Spawn(new AgentDef { Position = new Point(-9, 3) });
        AgentId[] puppets = [world.Spawn(new AgentDef { Position = new Point(0, 9), MovedByHost = true })];
        var positions = new Point[1];
        var follow = new Follow { Target = player };
        world.Order(player, new PlayerControlled());
        world.Order(world.Spawn(new AgentDef()), "right 1, say Voilà, left 1, loop");
        int lines = 0;
        world.Said += said => lines += said.Text == "Voilà" ? 1 : 0;
        world.Arrived += arrived => world.SetFact("last", arrived.Distance);

        long AllocatedIn(int frames)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int frame = 0; frame < frames; ++frame)
            {
                world.Steer(player, new Vector2(0, -1));
                world.Order(dog, follow);
                positions[0] = new Point((float)world.Time, 9);
                world.SetPositions(puppets, positions);
                world.Update(1.0 / 60);
                Check(world.Agents().Length == 4 && world.ReadMovedAgents().Length > 0 && world.Agent(dog).Id == dog);
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        AllocatedIn(300);
        lines = 0;
        long bytes = AllocatedIn(600);
        Check(bytes == 0 && lines > 2, $"{bytes} bytes, {lines} lines");
    }

    public static void WhatIsLeftOutHasTheDefaultOfCpp()
    {
        using var world = new World();
        Check(Functions.AgentDefToString(new AgentDef()) == "AgentDef{}");
        foreach (Type type in typeof(Order).Assembly.GetTypes().Where(type => type.IsSubclassOf(typeof(Order))))
        {
            Check(Activator.CreateInstance(type).ToString() == type.Name + "{}", type.Name);
        }
        AgentId id = world.Spawn(new AgentDef { Name = "Zoë 🐑", UserData = ulong.MaxValue, Senses = { Watches = ["thief"] } });
        AgentDef def = world.Definition(id);
        Check(def.Name == "Zoë 🐑" && def.UserData == ulong.MaxValue && def.Senses.Watches[0] == "thief" && def.Position.HasHeight);
        world.Order(id, new Patrol { Waypoints = [new Point(1, 2), new Waypoint { Position = new Point(3, 4), Wait = 2 }] });
        Check(world.CurrentOrder(id) is Patrol { Waypoints: [{ Wait: -1 }, { Wait: 2 }] });
    }

    public static void ARefusalIsAnExceptionThatNamesItsCause()
    {
        var world = new World();
        AgentId id = world.Spawn(new AgentDef());
        NpcException refusal = Throws<NpcException>(() => world.SetRadius(id, -1));
        Check(refusal.Code == ErrorCode.InvalidArgument && refusal.Message.Contains("radius"));
        Throws<ArgumentException>(() => world.SetFact("a\0b", 1));
        Throws<ArgumentNullException>(() => world.Order(id, (Order)null));
        var circle = new Routine();
        circle.Steps = [circle];
        Throws<ArgumentException>(() => world.Order(id, circle));
        world.Order(id, new Wander());
        world.Dispose();
        Throws<ObjectDisposedException>(world.Step);
    }

    public static void WhatAHandlerThrowsComesOutOfTheUpdate()
    {
        using var world = new World();
        AgentId id = world.Spawn(new AgentDef());
        world.Order(id, "say Hello");
        world.Said += _ => throw new FormatException();
        Throws<FormatException>(() => world.RunFor(1));
        Check(world.Events() is [Said { Text: "Hello" } said] && said.Agent == id);
        world.Step();
    }

    public static void DelegatesOutlastCollections()
    {
        int calls = 0;
        using Scene scene = Scene.Load("pack/a.toml", new SceneOptions
        {
            ReadFile = path => path == "pack/a.toml" ? "[[agents]]\nposition = [0, 0]\norder = 'custom graze'"u8.ToArray() : null,
            Behaviours = { ["bleat"] = _ => { }, ["graze"] = rule => calls += rule.World.Contains(rule.Agent.Id) ? 1 : 0 },
            Seed = 3,
        });
        Collect();
        scene.World.RunFor(1);
        Check(calls >= 60);
        float furthest = 0;
        scene.World.DebugDraw(new DebugDraw { Circle = (centre, radius, colour) => furthest = radius + centre.X + (colour.Alpha / 255) });
        Check(Math.Abs(furthest - 1.35f) < 0.01f, $"{furthest}");
    }

    public static void ALentWorldKeepsItsSceneAndAForgottenOneIsCollected()
    {
        World lent = WorldOfForgottenScene();
        WeakReference forgotten = ForgottenWorld();
        Collect();
        lent.Step();
        Check(!forgotten.IsAlive);

        var realm = new Realm();
        World inn = realm.AddMap("inn", new WorldDef { Map = Map.FromAscii("....\n.#..") });
        string heard = null;
        realm.Said += (map, said) => heard = $"{map}: {said.Text}";
        inn.Order(inn.Spawn(new AgentDef { Position = new Point(0.5f, 0.5f) }), "say Hello");
        realm.Step();
        Check(heard == "inn: Hello" && realm.World("inn") == inn && realm.World("cellar") == null);
        realm.Dispose();
        Check(Throws<NpcException>(() => inn.Agents()).Code == ErrorCode.UnknownId);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static World WorldOfForgottenScene() => Scene.Parse("seed = 1").World;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference ForgottenWorld()
    {
        var world = new World();
        world.Arrived += arrived => world.Halt(arrived.Agent);
        return new WeakReference(world);
    }

    private static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect();
    }

    private static void Check(bool holds, string remark = "", [CallerArgumentExpression(nameof(holds))] string claim = "")
    {
        if (!holds) throw new InvalidOperationException($"It is not so that {claim}. {remark}");
    }

    private static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new InvalidOperationException($"It threw no {typeof(T).Name}.");
    }
}
