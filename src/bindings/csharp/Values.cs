// The constructors and conversions that make C# read as the C++ does.
using System.Numerics;

namespace Npc
{
    /// <summary>What an agent can be told to do.</summary>
    public abstract class Order
    {
        private protected Order()
        {
        }

        public override string ToString() => Functions.OrderToString(this);
    }

    public partial struct Point
    {
        public Point(float x, float y) : this() => (X, Y) = (x, y);

        public Point(float x, float y, float z) : this() => (X, Y, Z, HasHeight) = (x, y, z, true);

        public static implicit operator Point(Vector2 ground) => new Point(ground.X, ground.Y);

        public static implicit operator Point(Vector3 position) => new Point(position.X, position.Y, position.Z);

        public override string ToString() => Functions.PointToString(this);
    }

    public readonly partial struct Target
    {
        private readonly ulong id;

        private Target(TargetKind kind, ulong id = 0, Point point = default, string name = null) =>
            (Kind, this.id, Point, Name) = (kind, id, point, name);

        /// <summary>The members for the other kinds are null or zero.</summary>
        public TargetKind Kind { get; }

        public Point Point { get; }

        public string Name { get; }

        public static implicit operator Target(Point point) => new Target(TargetKind.Point, point: point);

        public static implicit operator Target(Vector2 ground) => (Point)ground;

        public static implicit operator Target(Vector3 position) => (Point)position;

        public static implicit operator Target(string name) => name == null ? default : new Target(TargetKind.Name, name: name);

        public override string ToString() => Functions.TargetToString(this);
    }

    public partial struct Value
    {
        public static implicit operator Value(double number) => new Value { Kind = ValueKind.Number, Number = number };

        public static implicit operator Value(bool truth) => new Value { Kind = ValueKind.Truth, Number = truth ? 1 : 0 };

        public static implicit operator Value(string text) => new Value { Kind = ValueKind.Text, Text = text };

        public static implicit operator Value(Target target) => new Value { Kind = ValueKind.Target, Target = target };

        public override string ToString() => Functions.ValueToString(this);
    }

    public sealed partial class Waypoint
    {
        public static implicit operator Waypoint(Point position) => new Waypoint { Position = position };
    }
}
