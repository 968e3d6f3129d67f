using Camrig;
using UnityEngine;

/// <summary>Put this on a Camera. It orbits the subject, and the mouse turns it.</summary>
[RequireComponent(typeof(Camera))]
public sealed class CamrigCamera : MonoBehaviour
{
    public string host = "127.0.0.1";
    public int port = 7760;
    public bool tls;
    [Tooltip("PEM certificates to trust in place of the system's")]
    public TextAsset tlsCa;
    public string room = "main";
    public string cameraName = "view";
    public Transform subject;
    public float lookSensitivity = 2;

    Client client;

    void OnEnable()
    {
        // This game's clock is unrelated to any other feeder's, so it has a name of its own.
        var options = new ClientOptions { Host = host, Port = port, Room = room, Frame = "unity" };
        options.Clock = cameraName;
        // Not a field, which would be saved in the scene and shipped to every player.
        options.Token = System.Environment.GetEnvironmentVariable("CAMRIG_TOKEN") ?? "";
        options.Tls = tls;
        options.TlsCa = tlsCa != null ? tlsCa.text : "";
        client = Client.Connect(options);
        client.Error += error => Debug.LogWarning($"camrig: {error}", this);
        client.StateChanged += state => Debug.Log($"camrig: {state} {client.Failure}", this);
        client.Connected += () =>
        {
            client.SetCamera(cameraName, "orbit", new Fields { ["target"] = subject.name });
            client.Subscribe(new[] { cameraName });
        };
    }

    void OnDisable() => client.Close();

    // After Update, so that the subject has already moved.
    void LateUpdate()
    {
        client.Poll(Time.unscaledTimeAsDouble);
        SendSubject();

        Controls controls = client.Controls(cameraName);
        controls.Look(Input.GetAxis("Mouse X") * lookSensitivity,
                      Input.GetAxis("Mouse Y") * lookSensitivity);
        controls.Send();

        CameraPose pose = client.Sample(cameraName);
        if (pose != null)
        {
            Show(pose);
        }
    }

    void SendSubject()
    {
        Vector3 p = subject.position;
        Quaternion q = subject.rotation;
        var update = new TargetUpdate { Name = subject.name, Position = new Vec3(p.x, p.y, p.z) };
        update.Orientation = new Quat(q.x, q.y, q.z, q.w);
        client.SendTargets(new[] { update }, client.Now);
    }

    void Show(CameraPose pose)
    {
        Vec3 p = pose.Position;
        Quat q = pose.Orientation;
        transform.position = new Vector3((float)p.X, (float)p.Y, (float)p.Z);
        transform.rotation = new Quaternion((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);
        GetComponent<Camera>().fieldOfView = (float)pose.Fov;
    }
}
